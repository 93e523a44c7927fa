import { toasts } from './toasts.svelte';

export async function copyText(text: string) {
  await navigator.clipboard.writeText(text);
  toasts.show({ tone: 'good', text: 'Copied' });
}
