import FolderOpen from '@lucide/svelte/icons/folder-open';
import GitBranch from '@lucide/svelte/icons/git-branch';
import RadioTower from '@lucide/svelte/icons/radio-tower';
import RefreshCw from '@lucide/svelte/icons/refresh-cw';
import ScanSearch from '@lucide/svelte/icons/scan-search';
import ShieldCheck from '@lucide/svelte/icons/shield-check';
import { pick } from '$/shell/ask';
import type { Command } from '$/shell/commands.svelte';
import { dialogs } from '$/shell/dialogs.svelte';
import { chooseProject, showDetected } from '$/welcome/opening';
import { project } from './project.svelte';
import { showSources, syncing } from './sync.svelte';
import TrustDialog from './TrustDialog.svelte';

export const reviewTrust = () => dialogs.open(TrustDialog, {});

const branches = () => project.board?.project.branches ?? [];

async function chooseBranch() {
  const choices = branches().map((value) => ({
    value,
    title: value,
    checked: value === project.branch,
  }));
  const branch = await pick({ title: 'Show the branch…', choices });
  if (branch) await project.switchBranch(branch);
}

export const projectCommands = (): Command[] =>
  [
    { title: 'Sync', icon: RefreshCw, keys: ['shift+s'], cli: 'unskip sync', run: syncing.now },
    { title: 'Show the sources', icon: RadioTower, run: showSources },
    { title: 'Open a project…', icon: FolderOpen, keys: ['ctrl+o'], run: chooseProject },
    {
      title: 'Show another branch…',
      icon: GitBranch,
      enabled: () => branches().length > 1,
      run: chooseBranch,
    },
    { title: 'Show what was detected', icon: ScanSearch, run: showDetected },
    {
      title: 'Review untrusted settings',
      icon: ShieldCheck,
      cli: 'unskip trust',
      enabled: () => Boolean(project.board?.project.awaiting_trust.length),
      run: reviewTrust,
    },
  ].map((command) => ({ ...command, section: 'Project' }));
