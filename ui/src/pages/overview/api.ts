import { call } from '$/backend/transport';
import type { Commit } from '$/bindings/Commit';
import type { Overview } from '$/bindings/Overview';
import type { Stretch } from '$/bindings/Stretch';

/** A version of a catalog's file that did not parse. */
export interface Fault {
  commit: Commit;
  file: string;
  line: number;
  cause: string;
}

export const loadOverview = (branch?: string) => call<Overview>('overview', { branch });
export const offAt = (branch: string, at: string, target: string) =>
  call<Stretch[]>('off_at', { branch, at, target });
export const loadStretches = (branch: string) => call<Stretch[]>('stretches', { branch });
export const unreadableVersions = (branch: string) =>
  call<Fault[]>('unreadable_versions', { branch });
