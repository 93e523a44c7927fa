<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { count } from '$/design/format';
  import type { Group } from '../arrange';
  import { triage } from '../triage.svelte';

  let { group }: { group: Group } = $props();

  const folded = $derived(triage.isFolded(group));
</script>

<div class="row" role="gridcell" aria-colspan="7">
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

<style>
  div {
    grid-column: 2 / -1;
  }
  button {
    display: flex;
    color: var(--muted);
  }
  span {
    flex: none;
  }
</style>
