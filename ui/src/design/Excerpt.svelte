<!-- Text from a log or a file. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { children }: { children: Snippet } = $props();
</script>

<pre class="prose well">{@render children()}</pre>

<style>
  pre {
    flex: none;
  }
</style>
