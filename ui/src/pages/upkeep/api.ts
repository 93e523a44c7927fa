import { call, callWatched, type Watcher } from '$/backend/transport';
import type { Backup } from '$/bindings/Backup';
import type { Check } from '$/bindings/Check';
import type { Restored } from '$/bindings/Restored';
import type { Shared } from '$/bindings/Shared';

export const previewShare = (watcher: Watcher) => callWatched<Shared>('preview_share', watcher);
export const shareDecisions = (watcher: Watcher) => callWatched<Shared>('share_decisions', watcher);
export const backUp = (file: string, withJiraText: boolean) =>
  call<Backup>('back_up', { file, withJiraText });
/** With no file, the copy that a sync renews each day. */
export const restore = (file: string | null) => call<Restored>('restore', { file });
export const doctor = (watcher: Watcher) => callWatched<Check[]>('doctor', watcher);
