import type { RecentProject } from '$/bindings/RecentProject';
import type { Settings } from '$/bindings/Settings';
import type { SourceOutcome } from '$/bindings/SourceOutcome';
import { call, callWatched, type Watcher } from './transport';

export interface LaunchRequest {
  dir: string | null;
  demo: boolean;
  offline: boolean;
  /** Where to offer to put a clone. */
  home: string | null;
}

export const launchRequest = () => call<LaunchRequest>('launch_request');
export const recentProjects = () => call<RecentProject[]>('recent_projects');

/** These three give the root of the checkout that is then open. */
export const openProject = (dir: string) => call<string>('open_project', { dir });
export const openDemo = (watcher: Watcher) => callWatched<string>('open_demo', watcher);
export const cloneProject = (watcher: Watcher, url: string, parent: string) =>
  callWatched<string>('clone_project', watcher, { url, parent });

export const projectSettings = () => call<Settings>('project_settings');
/** Refused if the settings that await approval are no longer those that were `shown`. */
export const trustProject = (shown: string[]) => call<void>('trust_project', { shown });
export const revision = () => call<number>('revision');
/** Gives the news: a merged database, a renamed branch, decisions that stopped applying. */
export const readGit = (watcher: Watcher) => callWatched<string[]>('read_git', watcher);
export const sync = (watcher: Watcher) => callWatched<SourceOutcome[]>('sync', watcher);

export const readDocument = (name: string) => call<string | null>('read_document', { name });
export const writeDocument = (name: string, body: string) =>
  call<void>('write_document', { name, body });
