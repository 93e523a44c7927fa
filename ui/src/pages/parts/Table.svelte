<!-- A table whose rows are drawn a batch at a time. Its snippet gives the cells of one row. -->
<script lang="ts" generics="T">
  import type { Snippet } from 'svelte';
  import Button from '$/design/Button.svelte';
  import { number } from '$/design/format';

  interface Props {
    /** The headings. One that begins with `#` stands over numbers. */
    columns: string[];
    rows: readonly T[];
    batch?: number;
    children: Snippet<[T]>;
  }

  let { columns, rows, batch = 100, children }: Props = $props();

  let batches = $state(1);
  const hidden = $derived(rows.length - batches * batch);
</script>

<div class="stack table">
  <table>
    <thead>
      <tr>
        {#each columns as column (column)}
          <th class={[column.startsWith('#') && 'number']}>{column.replace(/^#/, '')}</th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each rows.slice(0, batches * batch) as row, index (index)}
        <tr>{@render children(row)}</tr>
      {/each}
    </tbody>
  </table>
  {#if hidden > 0}
    <div><Button onclick={() => (batches *= 2)}>Show more ({number(hidden)} left)</Button></div>
  {/if}
</div>

<style>
  .table {
    flex: none;
  }
  table {
    width: 100%;
    border-collapse: collapse;
  }
  th {
    color: var(--muted);
    font-size: var(--text-sm);
    font-weight: 560;
    text-align: left;
    white-space: nowrap;
  }
  table :global(:is(th, td)) {
    padding: 0.375rem var(--space-4) 0.375rem 0;
  }
  table :global(:is(th, td):last-child) {
    padding-right: 0;
  }
  table :global(td) {
    border-top: var(--border);
    overflow-wrap: anywhere;
  }
  /* A `tight` cell is as wide as its one line, and leaves the rest to the others. */
  table :global(:is(.tight, td.number)) {
    width: 1%;
    white-space: nowrap;
  }
  table :global(:is(th, td).number) {
    text-align: right;
  }
</style>
