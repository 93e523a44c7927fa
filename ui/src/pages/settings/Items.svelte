<!-- A list whose order counts. Items with one-line fields make a table, and others make boxes. -->
<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import Plus from '@lucide/svelte/icons/plus';
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import { untrack } from 'svelte';
  import Button from '$/design/Button.svelte';
  import Control from './Control.svelte';
  import { blank, isSimple, titleOf, type Shape } from './shape';
  import Value from './Value.svelte';

  /** In characters. A text up to the first is never cut off, and one past the second gains no room. */
  const [WHOLE_TEXT, WIDEST_COLUMN] = [12, 22];

  let {
    item,
    label,
    items = $bindable(),
  }: { item: Shape; label: string; items: unknown[] } = $props();

  const columns = $derived(
    item.kind === 'record' &&
      item.keys.every(({ shape }) => isSimple(shape) && shape.kind !== 'list')
      ? item.keys
      : undefined,
  );

  /** As wide as what they first held, so that they keep still while it is edited. */
  const widths = $derived((columns ?? []).map(({ name }) => untrack(() => widthOf(name))));

  function widthOf(name: string): string {
    const lengths = (items as Record<string, unknown>[]).map(
      (row) => String(row[name] ?? '').length,
    );
    const longest = Math.max(1, ...lengths);
    return `minmax(max(3.5rem, ${Math.min(longest, WHOLE_TEXT)}ch), ${Math.min(longest, WIDEST_COLUMN)}fr)`;
  }
</script>

{#snippet tools(index: number)}
  <span class="tools">
    <Button
      kind="quiet"
      icon={ArrowUp}
      label="Move up"
      disabled={index === 0}
      onclick={() => items.splice(index - 1, 0, ...items.splice(index, 1))}
    />
    <Button kind="quiet" icon={Trash2} label="Remove" onclick={() => items.splice(index, 1)} />
  </span>
{/snippet}

<div class="stack">
  {#if columns && items.length > 0}
    <div class="table" style:grid-template-columns="{widths.join(' ')} auto">
      {#each columns as { name, doc } (name)}
        <span class="muted small" title={doc}>{titleOf(name)}</span>
      {/each}
      <span></span>
      {#each items as Record<string, unknown>[] as row, index (index)}
        {#each columns as { name, shape } (name)}
          <div>
            <Control
              {shape}
              label="{titleOf(name)} {index + 1}"
              compact
              needed
              bind:value={row[name]}
            />
          </div>
        {/each}
        {@render tools(index)}
      {/each}
    </div>
  {:else}
    {#each items.keys() as index (index)}
      <div class="row box">
        <div class="grow">
          <Value shape={item} label="{label} {index + 1}" bind:value={items[index]} />
        </div>
        {@render tools(index)}
      </div>
    {/each}
  {/if}
  <div>
    <Button icon={Plus} aria-label="Add to {label}" onclick={() => items.push(blank(item))}>
      Add
    </Button>
  </div>
</div>

<style>
  .table {
    display: grid;
    align-items: center;
    gap: var(--space-1);
  }
  .box {
    align-items: start;
    padding: var(--space-1) var(--space-1) var(--space-1) var(--space-3);
    border: var(--border);
    border-radius: var(--radius-lg);
  }
  .tools {
    display: flex;
  }
</style>
