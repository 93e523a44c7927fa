import { call, callWatched, type Watcher } from '$/backend/transport';
import type { Backup } from '$/bindings/Backup';
import type { Check } from '$/bindings/Check';
import type { ListedDecision } from '$/bindings/ListedDecision';
import type { Restored } from '$/bindings/Restored';
import type { Shared } from '$/bindings/Shared';

export const previewShare = (watcher: Watcher) => callWatched<Shared>('preview_share', watcher);
export const shareDecisions = (watcher: Watcher, acceptRemote: boolean) =>
  callWatched<Shared>('share_decisions', watcher, { acceptRemote });
export const lapsedDecisions = () => call<ListedDecision[]>('lapsed_decisions');
export const backUp = (watcher: Watcher, file: string, withJiraText: boolean) =>
  callWatched<Backup>('back_up', watcher, { file, withJiraText });
/** With no file, the copy that a sync renews each day. */
export const restore = (watcher: Watcher, file: string | null) =>
  callWatched<Restored>('restore', watcher, { file });
export const doctor = (watcher: Watcher) => callWatched<Check[]>('doctor', watcher);
