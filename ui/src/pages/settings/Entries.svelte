<!-- A map. Settings are laid over the preset, so the preset's own entries cannot be removed. -->
<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import Button from '$/design/Button.svelte';
  import { ask } from '$/shell/ask';
  import { blank, isSimple, type Shape } from './shape';
  import Value from './Value.svelte';

  interface Props {
    item: Shape;
    label: string;
    entries: Record<string, unknown>;
    defaults?: Record<string, unknown>;
  }

  let { item, label, entries = $bindable(), defaults }: Props = $props();

  async function add() {
    const name = await ask({ title: `Add to ${label}`, label: 'Name', verb: 'Add' });
    if (name) entries = { [name]: blank(item), ...entries };
  }

  function remove(name: string) {
    entries = Object.fromEntries(Object.entries(entries).filter(([other]) => other !== name));
  }
</script>

{#snippet form(name: string)}
  <Value shape={item} label={name} bind:value={entries[name]} defaults={defaults?.[name]} />
{/snippet}

<div class="stack">
  {#each Object.keys(entries) as name (name)}
    <div class="entry">
      {#if isSimple(item)}
        <code class="prose">{name}</code>
        {@render form(name)}
      {:else}
        <details><summary><code>{name}</code></summary>{@render form(name)}</details>
      {/if}
      {#if !(defaults && name in defaults)}
        <Button kind="quiet" icon={Trash2} label="Remove {name}" onclick={() => remove(name)} />
      {/if}
    </div>
  {/each}
  <div><Button icon={Plus} aria-label="Add to {label}" onclick={add}>Add</Button></div>
</div>

<style>
  .entry {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 1fr) var(--control);
    align-items: baseline;
    gap: var(--space-3);
  }
  details {
    grid-column: span 2;
  }
  summary {
    padding: var(--space-1) 0;
    cursor: pointer;
  }
</style>
