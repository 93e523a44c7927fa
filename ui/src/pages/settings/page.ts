import Plug from '@lucide/svelte/icons/plug';
import Settings from '@lucide/svelte/icons/settings';
import { navigation, type Page } from '$/shell/navigation.svelte';

export const settings: Page = {
  id: 'settings',
  title: 'Settings',
  icon: Settings,
  key: 's',
  load: () => import('./SettingsPage.svelte'),
  commands: [
    {
      title: 'Sign in…',
      section: 'Project',
      icon: Plug,
      cli: 'unskip auth login',
      run: () => navigation.go('settings', 'connections'),
    },
  ],
};
