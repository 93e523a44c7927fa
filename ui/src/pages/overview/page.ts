import ChartLine from '@lucide/svelte/icons/chart-line';
import type { Page } from '$/shell/navigation.svelte';

export const overview: Page = {
  id: 'overview',
  title: 'Overview',
  icon: ChartLine,
  key: 'o',
  load: () => import('./OverviewPage.svelte'),
};
