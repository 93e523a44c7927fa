/** The pages beside triage, in the order of the sidebar. Each is a folder here. */

import type { Page } from '$/shell/navigation.svelte';
import { lint } from './lint/page';
import { results } from './results/page';
import { settings } from './settings/page';
import { tickets } from './tickets/page';
import { trials } from './trials/page';
import { upkeep } from './upkeep/page';

export const pages: Page[] = [trials, tickets, results, lint, upkeep, settings];
