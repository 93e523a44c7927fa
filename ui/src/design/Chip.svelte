<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Icon, Tone } from './look';

  interface Props {
    tone?: Tone;
    icon?: Icon;
    title?: string;
    children: Snippet;
  }

  let { tone = 'neutral', icon: Glyph, title, children }: Props = $props();
</script>

<span data-tone={tone} {title}>
  {#if Glyph}<Glyph />{/if}{@render children()}
</span>

<style>
  span {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 0.1875rem;
    height: 1.125rem;
    padding: 0 0.3125rem;
    border-radius: 0.25rem;
    background: var(--wash);
    color: var(--tone);
    font-size: var(--text-xs);
    font-weight: 520;
    white-space: nowrap;
  }
</style>
