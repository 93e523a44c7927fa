<!-- Stands where content is about to appear. -->
<script lang="ts">
  let { lines = 5 }: { lines?: number } = $props();
</script>

<div role="status" aria-label="Loading">
  {#each { length: lines }, line (line)}
    <span style:width="{45 + ((line * 37) % 50)}%" style:opacity={1 - line / lines}></span>
  {/each}
</div>

<style>
  div {
    display: grid;
    gap: var(--space-4);
    padding: var(--space-4);
  }
  span {
    height: var(--space-3);
    border-radius: var(--radius);
    background: var(--neutral-wash);
  }
</style>
