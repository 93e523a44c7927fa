import Settings from '@lucide/svelte/icons/settings';
import type { Page } from '$/shell/navigation.svelte';

export const settings: Page = {
  id: 'settings',
  title: 'Settings',
  icon: Settings,
  key: 's',
  load: () => import('./SettingsPage.svelte'),
};
