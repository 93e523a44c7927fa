<script lang="ts">
  import BookmarkPlus from '@lucide/svelte/icons/bookmark-plus';
  import Layers from '@lucide/svelte/icons/layers';
  import ListFilter from '@lucide/svelte/icons/list-filter';
  import PanelRight from '@lucide/svelte/icons/panel-right';
  import X from '@lucide/svelte/icons/x';
  import Button from '$/design/Button.svelte';
  import { chooseFilter, chooseGrouping, chooseValue, saveView, setFilter } from './arranging';
  import SearchBox from './SearchBox.svelte';
  import { triage } from './triage.svelte';
  import { FACETS, GROUPINGS, type FacetId } from './view';

  const { grouping } = $derived(triage.view);
  const filters = $derived(
    (Object.entries(triage.view.filters) as [FacetId, string[]][]).filter(
      ([, values]) => values.length > 0,
    ),
  );
</script>

<div class="toolbar">
  <div class="row controls">
    <SearchBox />
    <Button kind="quiet" icon={ListFilter} onclick={chooseFilter}>Filter</Button>
    <Button kind={grouping ? 'plain' : 'quiet'} icon={Layers} onclick={chooseGrouping}>
      {grouping ? `By ${GROUPINGS[grouping].title.toLowerCase()}` : 'Group'}
    </Button>
    <Button kind="quiet" icon={BookmarkPlus} label="Save this view" onclick={saveView} />
    <Button
      kind="quiet"
      icon={PanelRight}
      label="Show the evidence"
      aria-pressed={triage.showsEvidence}
      onclick={() => (triage.showsEvidence = !triage.showsEvidence)}
    />
  </div>
  {#if filters.length > 0}
    <ul class="row wrap" aria-label="Filters">
      {#each filters as [facet, values] (facet)}
        <li class="row small">
          <button class="truncate" onclick={() => chooseValue(facet)}>
            {FACETS[facet].title}: <strong>{values.join(' or ')}</strong>
          </button>
          <button
            class="row"
            aria-label="Remove the {FACETS[facet].title} filter"
            onclick={() => setFilter(facet, [])}
          >
            <X />
          </button>
        </li>
      {/each}
    </ul>
  {/if}
</div>

<style>
  .toolbar {
    padding: 0.375rem var(--space-2) 0.375rem var(--space-3);
    border-bottom: var(--border);
  }
  .controls,
  ul {
    gap: var(--space-1);
  }
  ul {
    margin-top: 0.375rem;
  }
  li {
    gap: var(--space-1);
    height: 1.5rem;
    padding: 0 0.375rem 0 var(--space-2);
    border-radius: var(--radius);
    background: var(--accent-wash);
    color: var(--accent);
  }
</style>
