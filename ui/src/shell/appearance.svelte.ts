/** The theme and the size of type. */

import { MediaQuery } from 'svelte/reactivity';

export type Theme = 'system' | 'light' | 'dark';

const ROOT_PIXELS = { normal: 16, large: 19 };

class Appearance {
  theme = $state((localStorage.getItem('theme') ?? 'system') as Theme);
  size = $state<keyof typeof ROOT_PIXELS>('normal');
  #systemIsDark = new MediaQuery('prefers-color-scheme: dark');

  dark = $derived(this.theme === 'system' ? this.#systemIsDark.current : this.theme === 'dark');

  pixels(rem: number): number {
    return Math.round(rem * ROOT_PIXELS[this.size]);
  }

  apply() {
    localStorage.setItem('theme', this.theme);
    document.documentElement.dataset.theme = this.dark ? 'dark' : 'light';
    document.documentElement.style.fontSize = `${this.pixels(1)}px`;
  }
}

export const appearance = new Appearance();
