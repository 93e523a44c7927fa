import GitPullRequestArrow from '@lucide/svelte/icons/git-pull-request-arrow';
import type { Command } from '$/shell/commands.svelte';
import { dialogs } from '$/shell/dialogs.svelte';
import TrayDialog from './TrayDialog.svelte';

export const showTray = () => dialogs.open(TrayDialog, {});

export const trayCommands: Command[] = [
  {
    title: 'Review the tray',
    section: 'General',
    icon: GitPullRequestArrow,
    keys: ['ctrl+enter'],
    run: showTray,
  },
];
