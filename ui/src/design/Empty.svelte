<!-- Fills a space that has nothing to show, and says why and what to do. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Icon, Tone } from './look';

  interface Props {
    icon: Icon;
    tone?: Tone;
    title: string;
    text?: string;
    children?: Snippet;
  }

  let { icon: Glyph, tone = 'neutral', title, text, children }: Props = $props();
</script>

<div class="empty stack">
  <span class="badge toned" data-tone={tone}><Glyph /></span>
  <h2>{title}</h2>
  {#if text}<p class="muted prose">{text}</p>{/if}
  {#if children}<div class="row actions">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    flex: 1;
    align-items: center;
    justify-content: center;
    padding: var(--space-6) var(--space-5);
    text-align: center;
  }
  .badge {
    display: flex;
    margin-bottom: var(--space-1);
    padding: var(--space-3);
    border-radius: var(--radius-lg);
    background: var(--wash);
    font-size: var(--text-xl);
  }
  p {
    max-width: 26rem;
  }
  .actions {
    margin-top: var(--space-2);
  }
</style>
