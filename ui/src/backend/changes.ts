import type { ChangeSet } from '$/bindings/ChangeSet';
import type { Destination } from '$/bindings/Destination';
import type { OpenedPull } from '$/bindings/OpenedPull';
import type { Preview } from '$/bindings/Preview';
import { callWatched, type Watcher } from './transport';

export const previewChanges = (watcher: Watcher, set: ChangeSet, destination: Destination) =>
  callWatched<Preview>('preview_changes', watcher, { set, destination });

/** These two are refused unless the edit is still that of the preview with this fingerprint. */
export const writeChanges = (watcher: Watcher, set: ChangeSet, fingerprint: string) =>
  callWatched<Preview>('write_changes', watcher, { set, fingerprint });
export const openPullRequest = (watcher: Watcher, set: ChangeSet, fingerprint: string) =>
  callWatched<OpenedPull>('open_pull_request', watcher, { set, fingerprint });
