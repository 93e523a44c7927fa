import { call, callWatched, type Watcher } from '$/backend/transport';
import type { ChangeSet } from '$/bindings/ChangeSet';
import type { PolicyCheck } from '$/bindings/PolicyCheck';
import type { PublishedReview } from '$/bindings/PublishedReview';
import type { ReleaseReport } from '$/bindings/ReleaseReport';
import type { ReleaseRequest } from '$/bindings/ReleaseRequest';
import type { Review } from '$/bindings/Review';
import type { ReviewFormat } from '$/bindings/ReviewFormat';
import type { ReviewIssueDraft } from '$/bindings/ReviewIssueDraft';
import type { ReviewRequest } from '$/bindings/ReviewRequest';

export const weeklyReview = (request: ReviewRequest) => call<Review>('weekly_review', { request });
export const renderReview = (request: ReviewRequest, format: ReviewFormat) =>
  call<string>('render_review', { request, format });
export const previewIssue = (request: ReviewRequest) =>
  call<ReviewIssueDraft>('preview_issue', { request });
export const publishReview = (watcher: Watcher, request: ReviewRequest) =>
  callWatched<PublishedReview>('publish_review', watcher, { request });
export const recordReview = (branch?: string) => call<void>('record_review', { branch });
export const checkPolicy = (branch?: string) => call<PolicyCheck>('check_policy', { branch });

export const listReleases = () => call<string[]>('releases');
export const releaseReport = (watcher: Watcher, request: ReleaseRequest) =>
  callWatched<ReleaseReport>('release_report', watcher, { request });
export const renderRelease = (watcher: Watcher, request: ReleaseRequest, format: ReviewFormat) =>
  callWatched<string>('render_release', watcher, { request, format });
export const backport = (watcher: Watcher, release: string) =>
  callWatched<ChangeSet>('backport', watcher, { release });

export const reviewWorkflow = () => call<string>('review_workflow');
export const writeReviewWorkflow = (replace: boolean) =>
  call<string>('write_review_workflow', { replace });
