<!-- A link to another place in the window. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { onclick, children }: { onclick: () => unknown; children: Snippet } = $props();
</script>

<button type="button" {onclick}>{@render children()}</button>

<style>
  button {
    font-weight: 520;
    overflow-wrap: anywhere;
  }
  button:hover {
    color: var(--accent);
    text-decoration: underline;
  }
</style>
