import HeartPulse from '@lucide/svelte/icons/heart-pulse';
import type { Page } from '$/shell/navigation.svelte';

export const upkeep: Page = {
  id: 'upkeep',
  title: 'Upkeep',
  icon: HeartPulse,
  key: 'u',
  load: () => import('./UpkeepPage.svelte'),
};
