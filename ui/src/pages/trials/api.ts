import { call, callWatched, type Watcher } from '$/backend/transport';
import type { RunOptions } from '$/bindings/RunOptions';
import type { RunReport } from '$/bindings/RunReport';
import type { TrialCleanup } from '$/bindings/TrialCleanup';
import type { TrialEnding } from '$/bindings/TrialEnding';
import type { TrialPlan } from '$/bindings/TrialPlan';
import type { TrialRequest } from '$/bindings/TrialRequest';
import type { TrialView } from '$/bindings/TrialView';

export const runHere = (watcher: Watcher, options: RunOptions) =>
  callWatched<RunReport>('run_here', watcher, { options });

export const listTrials = () => call<TrialView[]>('list_trials');
export const planTrial = (request: TrialRequest, watcher: Watcher) =>
  callWatched<TrialPlan>('plan_trial', watcher, { request });
export const startTrial = (watcher: Watcher, request: TrialRequest) =>
  callWatched<TrialView>('start_trial', watcher, { request });
export const advanceTrials = (watcher: Watcher) =>
  callWatched<TrialView[]>('advance_trials', watcher);
export const previewFinish = (id: number, watcher: Watcher) =>
  callWatched<TrialEnding>('preview_finish', watcher, { id });
export const finishTrial = (watcher: Watcher, id: number) =>
  callWatched<TrialView>('finish_trial', watcher, { id });
export const cancelTrial = (watcher: Watcher, id: number, cleanup: TrialCleanup) =>
  callWatched<TrialView>('cancel_trial', watcher, { id, cleanup });

export const trialWorkflow = () => call<string>('trial_workflow');
export const writeTrialWorkflow = (replace: boolean) =>
  call<string>('write_trial_workflow', { replace });
