<script lang="ts">
  import Callout from '$/design/Callout.svelte';
  import { number, sentence } from '$/design/format';
  import Sentence from '$/design/Sentence.svelte';

  const MOST_SHOWN = 8;

  let { warnings }: { warnings: readonly string[] } = $props();
</script>

{#snippet list(some: readonly string[])}
  {#each some as warning, index (index)}<p><Sentence text={sentence(warning)} /></p>{/each}
{/snippet}

{#if warnings.length > 0}
  <Callout tone="warn">
    {@render list(warnings.slice(0, MOST_SHOWN))}
    {#if warnings.length > MOST_SHOWN}
      <details>
        <summary>{number(warnings.length - MOST_SHOWN)} more</summary>
        {@render list(warnings.slice(MOST_SHOWN))}
      </details>
    {/if}
  </Callout>
{/if}
