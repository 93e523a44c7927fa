import { call, callWatched, type Watcher } from '$/backend/transport';
import type { LanePreview } from '$/bindings/LanePreview';
import type { LaneRule } from '$/bindings/LaneRule';
import type { Rules } from '$/bindings/Rules';
import type { ServiceConnection } from '$/bindings/ServiceConnection';
import type { Settings } from '$/bindings/Settings';
import type { SettingsForm } from '$/bindings/SettingsForm';
import type { SignInForm } from '$/bindings/SignInForm';

/** How many tests of one kind each rule called flaky. */
export interface Score {
  truth:
    'flakes_at20_percent' | 'flakes_at5_percent' | 'healthy' | 'regressed_then_mended' | 'broken';
  tests: number;
  unskip: number;
  flip_count: number;
  pass_on_retry: number;
}

export const settingsForm = () => call<SettingsForm>('settings_form');
export const saveSettings = (settings: Settings) => call<void>('save_settings', { settings });
export const previewLanes = (rules: LaneRule[]) => call<LanePreview[]>('preview_lanes', { rules });
export const simulate = (
  watcher: Watcher,
  rules: Rules,
  seeds: { start: number; end: number },
  retry: boolean,
) => callWatched<Score[]>('simulate', watcher, { rules, seeds, retry });

export const services = () => call<string[]>('services');
export const checkConnection = (watcher: Watcher, service: string) =>
  callWatched<ServiceConnection>('check_connection', watcher, { service });
export const logIn = (watcher: Watcher, form: SignInForm) =>
  callWatched<ServiceConnection>('log_in', watcher, { form });
export const logOut = (service: string) => call<boolean>('log_out', { service });
