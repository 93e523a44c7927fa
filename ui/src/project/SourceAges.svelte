<!-- How old each source's data is. It is always on screen. -->
<script lang="ts">
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import Button from '$/design/Button.svelte';
  import Chip from '$/design/Chip.svelte';
  import { capital } from '$/design/format';
  import Mark from '$/design/Mark.svelte';
  import { project } from './project.svelte';
  import { ageOf, lookOf } from './sources';
  import { showSources, syncing } from './sync.svelte';
</script>

<Button kind="quiet" icon={RefreshCw} disabled={syncing.task.running} onclick={syncing.now}>
  Sync
</Button>
{#if project.launchedOffline}<Chip>Offline</Chip>{/if}
{#if project.board?.sources.length}
  <button class="row small sources" title="Show the sources" onclick={showSources}>
    {#each project.board.sources as source (source.name)}
      <span class="row source">
        <Mark look={lookOf(source)} />
        <span class="truncate">{capital(source.name)}</span>
        <span class="muted age">{ageOf(source)}</span>
      </span>
    {/each}
  </button>
{/if}

<style>
  .sources {
    gap: var(--space-3);
    height: var(--control);
    padding: 0 var(--space-2);
    overflow: hidden;
    border-radius: var(--radius);
  }
  .sources:hover {
    background: var(--hover);
  }
  .source {
    gap: var(--space-1);
  }
  .age {
    flex: none;
  }
</style>
