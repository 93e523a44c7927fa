<!-- A list on the left, and its chosen item on the right. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let {
    width = 22,
    side,
    children,
  }: { width?: number; side: Snippet; children: Snippet } = $props();
</script>

<div class="split" style:--side="{width}rem">
  <div class="side">{@render side()}</div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="stack detail" role="region" aria-label="Details" tabindex="0">
    {@render children()}
  </div>
</div>

<style>
  .split {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / min(var(--side), 40%) minmax(0, 1fr);
    min-height: 0;
  }
  .side {
    display: flex;
    flex-direction: column;
    overflow: auto;
    border-right: var(--border);
  }
  .detail {
    position: relative;
    gap: var(--space-4);
    padding: var(--space-4) var(--space-5) var(--space-5);
    overflow: auto;
  }
</style>
