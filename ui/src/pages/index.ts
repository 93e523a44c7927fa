/** The pages beside triage, in the order of the sidebar. Each is a folder here. */

import type { Page } from '$/shell/navigation.svelte';

export const pages: Page[] = [];
