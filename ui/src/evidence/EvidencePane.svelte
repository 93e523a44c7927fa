<script lang="ts">
  import { onMount } from 'svelte';
  import { Settled } from '$/project/settled.svelte';
  import { commands } from '$/shell/commands.svelte';
  import type { Line } from '$/triage/arrange';
  import GroupSummary from './GroupSummary.svelte';
  import TestEvidence from './TestEvidence.svelte';

  let { line: current }: { line: Line } = $props();

  let mounted = $state(false);
  onMount(() => (mounted = true));

  /** This pane is the costliest thing to draw, and must not hold up the rows. */
  const settled = new Settled(() => (mounted ? current : undefined), 50);
  const line = $derived(settled.current);

  let pane = $state<HTMLElement>();
  const id = $derived(line?.id);
  const scroll = (pages: number) => () => pane?.scrollBy({ top: pages * pane.clientHeight });

  commands.offer(() => [
    { title: 'Evidence down', section: 'Move', keys: ['.'], motion: true, run: scroll(0.6) },
    { title: 'Evidence up', section: 'Move', keys: [','], motion: true, run: scroll(-0.6) },
  ]);
</script>

{#key id}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <section aria-label="Evidence" tabindex="0" bind:this={pane}>
    {#if line?.kind === 'group'}
      <GroupSummary group={line} />
    {:else if line}
      <TestEvidence row={line} />
    {/if}
  </section>
{/key}

<style>
  section {
    flex: none;
    width: clamp(368px, 29vw, 34rem);
    padding-bottom: var(--space-4);
    overflow: auto;
    border-left: var(--border);
  }
  section :global(h2) {
    padding: var(--space-3) var(--space-4) 0;
    overflow-wrap: anywhere;
    line-height: 1.3;
  }
</style>
