<!-- Formatted text. It arrives as blocks and spans, and is never HTML. -->
<script lang="ts">
  import type { RichSpan } from '$/bindings/RichSpan';
  import type { RichText as Text } from '$/bindings/RichText';
  import Excerpt from './Excerpt.svelte';
  import Link from './Link.svelte';

  let { text }: { text: Text } = $props();
</script>

{#snippet words(spans: RichSpan[])}
  {#each spans as { text, url, bold, italic, struck, code }, index (index)}<Link {url}>
      <span class={['prose', { bold, italic, struck, code }]}>{text}</span>
    </Link>{/each}
{/snippet}

<div class="stack text">
  {#each text.blocks as block, index (index)}
    {#if block.kind === 'code'}
      <Excerpt>{block.text}</Excerpt>
    {:else if block.kind === 'table'}
      <table>
        <tbody>
          {#each block.rows as cells, index (index)}
            <tr>
              {#each cells as cell, index (index)}<td>{@render words(cell)}</td>{/each}
            </tr>
          {/each}
        </tbody>
      </table>
    {:else if block.kind === 'item'}
      <p class="row item" style:margin-left="{Math.min(block.depth, 8)}rem">
        <span class="muted">{block.number === null ? '•' : `${block.number}.`}</span>
        <span class="grow">{@render words(block.spans)}</span>
      </p>
    {:else}
      <p class={block.kind}>{@render words(block.spans)}</p>
    {/if}
  {/each}
</div>

<style>
  .text {
    gap: 0.375rem;
  }
  .bold,
  .heading {
    font-weight: 620;
  }
  .heading:not(:first-child) {
    margin-top: var(--space-2);
  }
  .italic {
    font-style: italic;
  }
  .struck {
    text-decoration: line-through;
  }
  .code {
    font: var(--text-sm) var(--font-code);
  }
  .item {
    align-items: baseline;
  }
  .quote {
    padding-left: var(--space-3);
    border-left: 2px solid var(--line-strong);
    color: var(--muted);
  }
  table {
    border-collapse: collapse;
    font-size: var(--text-sm);
  }
  td {
    padding: var(--space-1) var(--space-2);
    border: var(--border);
  }
</style>
