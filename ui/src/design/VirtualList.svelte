<!-- Draws only the items in view. They all have one height. -->
<script lang="ts" generics="T">
  import type { Snippet } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';

  const OVERSCAN = 4;

  interface Props extends Omit<HTMLAttributes<HTMLDivElement>, 'children'> {
    items: readonly T[];
    /** In pixels. */
    itemHeight: number;
    /** The index of an item to keep in view. */
    reveal?: number;
    /** Stays above the items. It is `headerHeight` pixels high. */
    header?: Snippet;
    headerHeight?: number;
    children: Snippet<[T, number]>;
  }

  let { items, itemHeight, reveal, header, headerHeight = 0, children, ...rest }: Props = $props();

  let viewport = $state<HTMLElement>();
  let height = $state(0);
  let top = $state(0);

  const shown = $derived(Math.ceil(height / itemHeight) + 2 * OVERSCAN);
  const first = $derived(
    Math.max(0, Math.min(Math.floor(top / itemHeight) - OVERSCAN, items.length - shown)),
  );

  export const focus = () => viewport?.focus();

  $effect(() => {
    if (!viewport || reveal === undefined || height === 0) return;
    const [highest, lowest] = [
      reveal * itemHeight,
      (reveal + 1) * itemHeight + headerHeight - height,
    ];
    viewport.scrollTop = Math.min(highest, Math.max(lowest, viewport.scrollTop));
    top = viewport.scrollTop;
  });
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div
  class="viewport"
  tabindex="0"
  bind:this={viewport}
  bind:clientHeight={height}
  onscroll={(event) => (top = event.currentTarget.scrollTop)}
  style:--item-height="{itemHeight}px"
  {...rest}
>
  {#if header}<div class="header" style:height="{headerHeight}px">{@render header()}</div>{/if}
  <div style:height="{items.length * itemHeight}px" style:padding-top="{first * itemHeight}px">
    {#each items.slice(first, first + shown) as item, offset (first + offset)}
      {@render children(item, first + offset)}
    {/each}
  </div>
</div>

<style>
  .viewport {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: auto;
    overflow-anchor: none;
  }
  .viewport[aria-activedescendant] {
    outline: 0;
  }
  .header {
    position: sticky;
    top: 0;
    z-index: 1;
  }
</style>
