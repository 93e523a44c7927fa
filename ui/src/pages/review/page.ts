import BookCheck from '@lucide/svelte/icons/book-check';
import type { Page } from '$/shell/navigation.svelte';

export const review: Page = {
  id: 'review',
  title: 'Review',
  icon: BookCheck,
  key: 'w',
  load: () => import('./ReviewPage.svelte'),
};
