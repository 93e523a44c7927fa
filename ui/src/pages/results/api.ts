import { call, callWatched, follow, type Watcher } from '$/backend/transport';
import type { Attempt } from '$/bindings/Attempt';
import type { CiJob } from '$/bindings/CiJob';
import type { FailureGroup } from '$/bindings/FailureGroup';
import type { ImportedFile } from '$/bindings/ImportedFile';
import type { ImportOptions } from '$/bindings/ImportOptions';
import type { Job } from '$/bindings/Job';
import type { Lane } from '$/bindings/Lane';
import type { Outcome } from '$/bindings/Outcome';
import type { PullResults } from '$/bindings/PullResults';
import type { SetAsideRow } from '$/bindings/SetAsideRow';
import type { TargetLanes } from '$/bindings/TargetLanes';
import type { TestFilter } from '$/bindings/TestFilter';
import type { TestRow } from '$/bindings/TestRow';

export interface Inspection {
  totals: Partial<Record<Outcome, number>>;
  /** Those of an outcome stop at a limit, and its total does not. */
  attempts: Attempt[];
}

export type Drag = { kind: 'entered' | 'left' } | { kind: 'dropped'; paths: string[] };

export const followDrags = (listener: (drag: Drag) => void) => follow('follow_drags', listener);
export const inspectFile = (watcher: Watcher, path: string) =>
  callWatched<Inspection>('inspect_file', watcher, { path });
export const importFiles = (watcher: Watcher, paths: string[], options: ImportOptions) =>
  callWatched<ImportedFile[]>('import_files', watcher, { paths, options });

export const failureGroups = (days: number | null, limit: number) =>
  call<FailureGroup[]>('failure_groups', { days, limit });
export const testStates = (filter: TestFilter, limit: number) =>
  call<TestRow[]>('test_states', { filter, limit });
export const setAside = (limit: number) => call<SetAsideRow[]>('set_aside', { limit });
export const comparePull = (number: number) =>
  call<PullResults>('compare_pull_request', { number });

export const laneCoverage = () => call<TargetLanes[]>('lane_coverage');
export const laneOf = (job: { name: string; title: string; labels: string[] }) =>
  call<Lane | null>('lane_of', job);
export const unmappedJobs = () => call<Job[]>('unmapped_jobs');
export const ciJobs = () => call<CiJob[]>('ci_jobs');
