import { callWatched, type Watcher } from '$/backend/transport';
import type { RunOptions } from '$/bindings/RunOptions';
import type { RunReport } from '$/bindings/RunReport';

export const runHere = (watcher: Watcher, options: RunOptions) => callWatched<RunReport>('run_here', watcher, { options });
