<!-- A list with one item chosen, which `j` and `k` move along. -->
<script lang="ts" generics="T">
  import type { Snippet } from 'svelte';
  import VirtualList from '$/design/VirtualList.svelte';
  import { appearance } from '$/shell/appearance.svelte';
  import { commands } from '$/shell/commands.svelte';

  interface Props {
    label: string;
    items: readonly T[];
    chosen: T | undefined;
    choose: (item: T) => void;
    children: Snippet<[T]>;
  }

  let { label, items, chosen, choose, children: face }: Props = $props();

  const id = $props.id();
  const position = $derived(chosen === undefined ? -1 : items.indexOf(chosen));

  const step = (title: string, keys: string[], by: number) => ({
    title,
    keys,
    section: label,
    motion: true,
    run() {
      const item = items[position + by];
      if (item !== undefined) choose(item);
    },
  });

  commands.offer(() => [
    step('Next', ['j', 'arrowdown'], 1),
    step('Previous', ['k', 'arrowup'], -1),
  ]);
</script>

<VirtualList
  {items}
  itemHeight={appearance.pixels(3.25)}
  reveal={position < 0 ? undefined : position}
  role="listbox"
  aria-label={label}
  aria-activedescendant={position < 0 ? undefined : `${id}-${position}`}
>
  {#snippet children(item, index)}
    <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
    <div
      id="{id}-{index}"
      role="option"
      aria-selected={index === position}
      onclick={() => choose(item)}
    >
      {@render face(item)}
    </div>
  {/snippet}
</VirtualList>

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: center;
    gap: 1px;
    height: var(--item-height);
    padding: 0 var(--space-3) 0 var(--space-4);
    border-bottom: var(--border);
    cursor: pointer;
  }
  div:hover {
    background: var(--hover);
  }
  div[aria-selected='true'] {
    background: var(--accent-wash);
    box-shadow: inset 3px 0 var(--accent-solid);
  }
</style>
