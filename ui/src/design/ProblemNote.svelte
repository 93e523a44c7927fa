<script lang="ts">
  import type { Problem } from '$/bindings/Problem';
  import Callout from './Callout.svelte';
  import { sentence } from './format';

  let { problem }: { problem: Problem } = $props();
</script>

<Callout tone="bad">
  <p class="prose">{sentence(problem.message)}</p>
  {#if problem.hint}<p class="muted">{problem.hint}</p>{/if}
</Callout>
