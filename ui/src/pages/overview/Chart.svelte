<!-- A chart, or the same marks as a table for those who use the keyboard or listen. -->
<script lang="ts">
  import ChartLine from '@lucide/svelte/icons/chart-line';
  import Table2 from '@lucide/svelte/icons/table-2';
  import type { Snippet } from 'svelte';
  import Button from '$/design/Button.svelte';
  import { number } from '$/design/format';
  import { appearance } from '$/shell/appearance.svelte';
  import Card from '../parts/Card.svelte';
  import Jump from '../parts/Jump.svelte';
  import Table from '../parts/Table.svelte';
  import { draw, type Drawing } from './draw';

  interface Props extends Drawing {
    title: string;
    /** The heading over the labels. */
    axis: string;
    /** Controls beside the title. */
    children?: Snippet;
  }

  let { title, axis, kind, labels, named, series, open, children: controls }: Props = $props();

  let asTable = $state(false);

  function drawn(canvas: HTMLCanvasElement) {
    void [appearance.dark, appearance.size];
    // The theme reaches the document in an effect too, and may do so after this one.
    let chart: ReturnType<typeof draw> | undefined;
    const drawing = { kind, labels, named, series, open };
    const timer = setTimeout(() => (chart = draw(canvas, drawing)));
    return () => {
      clearTimeout(timer);
      chart?.destroy();
    };
  }
</script>

<Card {title}>
  {#snippet actions()}
    {@render controls?.()}
    <Button
      kind="quiet"
      icon={asTable ? ChartLine : Table2}
      label={asTable ? 'Show as a chart' : 'Show as a table'}
      onclick={() => (asTable = !asTable)}
    />
  {/snippet}
  {#if asTable}
    <div class="table">
      <Table
        columns={[axis, ...series.map(({ title }) => `#${title}`)]}
        rows={[...labels.keys()].reverse()}
      >
        {#snippet children(index)}
          <td class="tight">{labels[index]}</td>
          {#each series as { title, values }, position (title)}
            <td class="number">
              <Jump onclick={() => open(position, index)}>{number(values[index] ?? 0)}</Jump>
            </td>
          {/each}
        {/snippet}
      </Table>
    </div>
  {:else}
    <div class="small" role="img" aria-label={title}><canvas {@attach drawn}></canvas></div>
  {/if}
</Card>

<style>
  div {
    position: relative;
    height: max(9.5rem, 50vh - 10.875rem);
  }
  .table {
    overflow: auto;
  }
  canvas {
    cursor: pointer;
  }
</style>
