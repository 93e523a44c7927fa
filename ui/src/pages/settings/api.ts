import { call, callWatched, type Watcher } from '$/backend/transport';
import type { LanePreview } from '$/bindings/LanePreview';
import type { LaneRule } from '$/bindings/LaneRule';
import type { ServiceConnection } from '$/bindings/ServiceConnection';
import type { Settings } from '$/bindings/Settings';
import type { SettingsForm } from '$/bindings/SettingsForm';
import type { SignInForm } from '$/bindings/SignInForm';

export const settingsForm = () => call<SettingsForm>('settings_form');
export const saveSettings = (settings: Settings) => call<void>('save_settings', { settings });
export const previewLanes = (rules: LaneRule[]) => call<LanePreview[]>('preview_lanes', { rules });

export const services = () => call<string[]>('services');
export const checkConnection = (watcher: Watcher, service: string) =>
  callWatched<ServiceConnection>('check_connection', watcher, { service });
export const logIn = (watcher: Watcher, form: SignInForm) =>
  callWatched<ServiceConnection>('log_in', watcher, { form });
export const logOut = (service: string) => call<boolean>('log_out', { service });
