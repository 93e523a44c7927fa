<script lang="ts">
  import Chip from '$/design/Chip.svelte';
  import { STAGED } from '$/tray/looks';
  import { tray } from '$/tray/tray.svelte';
  import type { Item } from '../item';
  import { QUEUES } from '../looks';

  const MOST_SHOWN = 3;

  let { items }: { items: Item[] } = $props();

  const shown = $derived(items.length > MOST_SHOWN ? items.slice(0, MOST_SHOWN - 1) : items);
  const rest = $derived(items.slice(shown.length));
</script>

{#each shown as item (item)}
  {const staged = $derived(tray.intentFor(item))}
  {const look = $derived(staged && STAGED[staged])}
  <Chip tone={look?.tone} icon={look?.icon} title={(look ?? QUEUES[item.queue]).title}>
    {item.target}
  </Chip>
{/each}
{#if rest.length > 0}
  <Chip title={rest.map((item) => item.target).join(', ')}>+{rest.length}</Chip>
{/if}
