<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import { sortBy } from '../arranging';
  import { triage } from '../triage.svelte';
  import { COLUMNS, type Column } from '../view';
  import Tick from './Tick.svelte';

  const sort = $derived(triage.view.sort);
  const direction = (column: Column) =>
    column !== sort.column ? undefined : sort.descending ? 'descending' : 'ascending';
</script>

{#snippet sorter(column: Column)}
  <button
    class={['truncate', column === sort.column && 'sorted']}
    tabindex="-1"
    onmousedown={(event) => event.preventDefault()}
    onclick={() => sortBy(column)}
  >
    {COLUMNS[column]}
    {#if column === sort.column}{#if sort.descending}<ArrowDown />{:else}<ArrowUp />{/if}{/if}
  </button>
{/snippet}

<div role="columnheader">
  <Tick
    checked={triage.cursor.isSelected(triage.rows)}
    label="Select all"
    toggle={() => triage.cursor.toggle(triage.rows)}
  />
</div>
<div class="name" role="columnheader" aria-sort={direction('test') ?? direction('targets')}>
  {@render sorter('test')}
  {@render sorter('targets')}
</div>
{#each ['history', 'age', 'ticket', 'owner', 'step'] as const as column (column)}
  <div role="columnheader" data-column={column} aria-sort={direction(column)}>
    {@render sorter(column)}
  </div>
{/each}

<style>
  .name {
    display: grid;
    grid-template-columns: var(--name-columns, auto 1fr);
    gap: var(--space-3);
  }
  button {
    display: flex;
    align-items: center;
    gap: 2px;
    max-width: 100%;
    color: var(--muted);
    font-size: var(--text-xs);
    font-weight: 560;
  }
  button:hover,
  .sorted {
    color: var(--text);
  }
</style>
