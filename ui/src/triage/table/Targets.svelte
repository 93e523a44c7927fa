<script lang="ts">
  import Chip from '$/design/Chip.svelte';
  import { STAGED } from '$/tray/looks';
  import { tray } from '$/tray/tray.svelte';
  import { pressingFirst } from '../arrange';
  import type { Item } from '../item';
  import { QUEUES } from '../looks';

  const MOST_SHOWN = 2;

  let { items }: { items: Item[] } = $props();

  const sorted = $derived(pressingFirst(items));
  const [shown, rest] = $derived([sorted.slice(0, MOST_SHOWN), sorted.slice(MOST_SHOWN)]);
  // The row's next step is that of one target, and must not seem to be that of the others.
  const mixed = $derived(items.some(({ queue }) => queue !== items[0]?.queue));
</script>

{#each shown as item, index (index)}
  {const staged = $derived(tray.intentFor(item))}
  {const look = $derived(staged ? STAGED[staged] : mixed ? QUEUES[item.queue] : undefined)}
  <Chip
    tone={look?.tone}
    icon={look?.icon}
    title="{item.target}: {(look ?? QUEUES[item.queue]).title}"
    shrinks
  >
    {item.target}
  </Chip>
{/each}
{#if rest.length > 0}
  <Chip title={rest.map((item) => item.target).join(', ')}>+{rest.length}</Chip>
{/if}
