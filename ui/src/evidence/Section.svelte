<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, aside, children }: { title: string; aside?: Snippet; children: Snippet } = $props();
</script>

<div class="stack section">
  <div class="row">
    <h3>{title}</h3>
    {#if aside}<span class="aside small truncate grow">{@render aside()}</span>{/if}
  </div>
  {@render children()}
</div>

<style>
  .section {
    gap: 0.375rem;
    padding: var(--space-4) var(--space-4) 0;
  }
  .aside {
    text-align: right;
  }
</style>
