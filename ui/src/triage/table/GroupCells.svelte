<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { count } from '$/design/format';
  import { ownerOf, type Group } from '../arrange';
  import { triage } from '../triage.svelte';
  import NextStep from './NextStep.svelte';
  import Owner from './Owner.svelte';

  let { group }: { group: Group } = $props();

  const items = $derived(triage.upToDate(group.rows.flatMap((row) => row.items)));
  const owner = $derived(
    items.every((item) => item.owner?.name === items[0]?.owner?.name) ? ownerOf(items) : null,
  );
  const folded = $derived(triage.isFolded(group));
</script>

<div class="row title" role="gridcell" aria-colspan="5">
  <button
    tabindex="-1"
    aria-label={folded ? 'Unfold' : 'Fold'}
    onmousedown={(event) => event.preventDefault()}
    onclick={() => triage.fold([group], !folded)}
  >
    {#if folded}<ChevronRight />{:else}<ChevronDown />{/if}
  </button>
  <strong class="truncate" title={group.title}>{group.title}</strong>
  <span class="muted small number">{count(group.rows.length, 'test')}</span>
</div>
<div role="gridcell"><Owner {owner} /></div>
<div role="gridcell"><NextStep {items} unanimous /></div>

<style>
  .title {
    grid-column: 2 / -3;
  }
  button {
    display: flex;
    color: var(--muted);
  }
  span {
    flex: none;
  }
</style>
