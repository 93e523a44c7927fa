import FlaskConical from '@lucide/svelte/icons/flask-conical';
import MonitorPlay from '@lucide/svelte/icons/monitor-play';
import { onChosen } from '$/decide/chosen';
import type { Page } from '$/shell/navigation.svelte';
import type { Item } from '$/triage/item';
import { local } from './local.svelte';

export const trials: Page = {
  id: 'trials',
  title: 'Trials',
  icon: FlaskConical,
  key: 't',
  load: () => import('./TrialsPage.svelte'),
  decisions: [
    { title: 'Run on this machine…', icon: MonitorPlay, keys: ['r'], ...onChosen((item): item is Item => Boolean(item), (items) => local.prepare(items)) },
  ],
};
