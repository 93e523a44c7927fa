<!-- Text from a log or a file. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { children }: { children: Snippet } = $props();
</script>

<pre class="prose">{@render children()}</pre>

<style>
  pre {
    flex: none;
    padding: var(--space-2) var(--space-3);
    border: var(--border);
    border-radius: var(--radius);
    background: var(--sunken);
  }
</style>
