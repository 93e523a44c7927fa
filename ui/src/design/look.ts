import type { LucideProps } from '@lucide/svelte';
import type { Component } from 'svelte';

export type Icon = Component<LucideProps>;
export type Tone = 'neutral' | 'accent' | 'good' | 'bad' | 'warn' | 'info';

/** How a status is shown. Each has a shape of its own, so that colour is never the only sign. */
export interface Look {
  title: string;
  icon: Icon;
  tone: Tone;
}
