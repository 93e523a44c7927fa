<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Icon, Tone } from './look';

  interface Props {
    tone?: Tone;
    icon?: Icon;
    title?: string;
    /** Its text is cut short where there is no room. */
    shrinks?: boolean;
    children: Snippet;
  }

  let { tone = 'neutral', icon: Glyph, title, shrinks = false, children }: Props = $props();
</script>

<span class={['chip', { shrinks }]} data-tone={tone} {title}>
  {#if Glyph}<Glyph />{/if}{#if shrinks}<span class="truncate">
      {@render children()}
    </span>{:else}{@render children()}{/if}
</span>

<style>
  .chip {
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

  .shrinks {
    flex: 0 1 auto;
    min-width: 2rem;
  }
</style>
