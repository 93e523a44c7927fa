<!-- A titled part of a page. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    text?: string;
    actions?: Snippet;
    children?: Snippet;
  }

  let { title, text, actions, children }: Props = $props();
</script>

<section class="stack" aria-label={title}>
  <div class="row head">
    <div class="grow">
      <h2 class="prose">{title}</h2>
      {#if text}<p class="muted">{text}</p>{/if}
    </div>
    {@render actions?.()}
  </div>
  {@render children?.()}
</section>

<style>
  section {
    flex: none;
    gap: var(--space-3);
    padding: var(--space-4);
    border: var(--border);
    border-radius: var(--radius-lg);
  }
  .head {
    align-items: start;
  }
</style>
