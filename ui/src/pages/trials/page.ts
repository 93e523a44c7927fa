import FlaskConical from '@lucide/svelte/icons/flask-conical';
import MonitorPlay from '@lucide/svelte/icons/monitor-play';
import Workflow from '@lucide/svelte/icons/workflow';
import { onAnyChosen } from '$/decide/chosen';
import type { Page } from '$/shell/navigation.svelte';
import { navigation } from '$/shell/navigation.svelte';
import { offerWorkflow } from './actions';
import { followTrials } from './following.svelte';
import { local } from './local.svelte';

export const trials: Page = {
  id: 'trials',
  title: 'Trials',
  icon: FlaskConical,
  key: 't',
  load: () => import('./TrialsPage.svelte'),
  commands: [
    {
      title: 'Run any test on this machine',
      icon: MonitorPlay,
      run: () => navigation.go('trials', 'local'),
    },
    {
      title: 'Add the trial workflow…',
      icon: Workflow,
      cli: 'unskip trial workflow',
      run: offerWorkflow,
    },
  ].map((command) => ({ ...command, section: 'Trials' })),
  decisions: [
    {
      title: 'Run on this machine…',
      icon: MonitorPlay,
      keys: ['r'],
      ...onAnyChosen((items) => local.prepare(items)),
    },
  ],
  watch: followTrials,
};
