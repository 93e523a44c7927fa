<!-- A page with several views. The one shown is the page's subject, and `]` and `[` move along. -->
<script lang="ts">
  import type { Component, Snippet } from 'svelte';
  import PageFrame from '$/design/PageFrame.svelte';
  import Segments from '$/design/Segments.svelte';
  import { commands } from '$/shell/commands.svelte';
  import { tabAmong } from './tab';

  interface Props {
    title: string;
    tabs: Record<string, { title: string; view: Component; flush?: boolean }>;
    actions?: Snippet;
  }

  let { title, tabs, actions: buttons }: Props = $props();

  const tab = $derived(tabAmong(tabs));
  const ids = $derived(Object.keys(tabs));
  const shown = $derived(tabs[tab.current]);
  const options = $derived(
    Object.fromEntries(Object.entries(tabs).map(([id, { title }]) => [id, title])),
  );

  const step = (by: number) => () =>
    (tab.current = ids[ids.indexOf(tab.current) + by] ?? tab.current);

  commands.offer(() => [
    { title: 'Next view', section: title, keys: [']'], motion: true, run: step(1) },
    { title: 'Previous view', section: title, keys: ['['], motion: true, run: step(-1) },
  ]);
</script>

<PageFrame {title} flush>
  {#snippet actions()}
    <div class="row tabs">
      <div><Segments label="View" {options} bind:value={tab.current} /></div>
    </div>
    {@render buttons?.()}
  {/snippet}
  {#key shown}
    {#if shown?.flush}
      <shown.view />
    {:else if shown}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div class="stack view" role="region" aria-label={shown.title} tabindex="0">
        <shown.view />
      </div>
    {/if}
  {/key}
</PageFrame>

<style>
  .tabs {
    flex: 1000 0 auto;
  }
  .tabs div {
    display: flex;
  }
  .view {
    position: relative;
    flex: 1;
    gap: var(--space-4);
    padding: var(--space-4);
    overflow: auto;
  }
</style>
