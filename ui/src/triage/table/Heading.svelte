<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import { sortBy } from '../arranging';
  import { triage } from '../triage.svelte';
  import { COLUMNS, type Column } from '../view';
  import Tick from './Tick.svelte';

  const sort = $derived(triage.view.sort);
  const direction = $derived(sort.descending ? 'descending' : 'ascending');
  const Arrow = $derived(sort.descending ? ArrowDown : ArrowUp);
</script>

<div role="columnheader">
  <Tick
    checked={triage.cursor.isSelected(triage.rows)}
    label="Select all"
    toggle={() => triage.cursor.toggle(triage.rows)}
  />
</div>
{#each Object.keys(COLUMNS) as Column[] as column (column)}
  {const sorted = $derived(column === sort.column)}
  <div role="columnheader" data-column={column} aria-sort={sorted ? direction : undefined}>
    <button
      class={{ sorted }}
      tabindex="-1"
      onmousedown={(event) => event.preventDefault()}
      onclick={() => sortBy(column)}
    >
      {COLUMNS[column]}
      {#if sorted}<Arrow />{/if}
    </button>
  </div>
{/each}

<style>
  button {
    display: flex;
    align-items: center;
    gap: 2px;
    white-space: nowrap;
    color: var(--muted);
    font-size: var(--text-xs);
    font-weight: 560;
  }
  button:hover,
  .sorted {
    color: var(--text);
  }
</style>
