import { call } from '$/backend/transport';
import type { Overview } from '$/bindings/Overview';
import type { Stretch } from '$/bindings/Stretch';

export const loadOverview = (branch?: string) => call<Overview>('overview', { branch });
export const offAt = (branch: string, at: string, target: string) =>
  call<Stretch[]>('off_at', { branch, at, target });
export const loadStretches = (branch: string) => call<Stretch[]>('stretches', { branch });
