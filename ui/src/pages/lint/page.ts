import SpellCheck from '@lucide/svelte/icons/spell-check';
import type { Page } from '$/shell/navigation.svelte';

export const lint: Page = {
  id: 'lint',
  title: 'Lint',
  icon: SpellCheck,
  key: 'l',
  cli: 'unskip lint',
  load: () => import('./LintPage.svelte'),
};
