<!-- A row for each lane and a column for each commit, the newest on the right. -->
<script lang="ts">
  import type { Grid } from '$/bindings/Grid';
  import type { GridJob } from '$/bindings/GridJob';
  import Button from '$/design/Button.svelte';
  import { count, date, shortCommit } from '$/design/format';
  import { commands } from '$/shell/commands.svelte';
  import { dialogs } from '$/shell/dialogs.svelte';
  import JobsDialog from './JobsDialog.svelte';
  import { laneName, MARKS } from './marks';

  interface Props {
    grid: Grid;
    test: string;
    /** No command's key works there. */
    inDialog?: boolean;
  }

  let { grid, test, inDialog = false }: Props = $props();

  const places = $derived(
    grid.columns.map(
      ({ commit, at }) => `${commit ? shortCommit(commit) : 'an unknown commit'}, ${date(at)}`,
    ),
  );
  const failed = $derived(
    grid.lanes
      .flatMap(({ cells }) => cells.flatMap(({ jobs }) => jobs))
      .filter(({ mark }) => mark && mark !== 'pass')
      .sort((a, b) => b.job.started_at.localeCompare(a.job.started_at)),
  );

  const show = (title: string, jobs: GridJob[]) => dialogs.open(JobsDialog, { title, test, jobs });

  commands.offer(() => [
    {
      title: 'Show its failures',
      section: 'View',
      keys: ['i'],
      enabled: () => failed.length > 0,
      run: () => show('Latest failures', failed),
    },
  ]);
</script>

{#each grid.lanes as { lane, cells } (laneName(lane))}
  <div role="group" aria-label={laneName(lane)}>
    <p class="small">{laneName(lane)}</p>
    <div class="cells">
      {#each cells as { mark, jobs }, column (column)}
        {#if jobs.length > 0}
          {const { title, icon: Glyph, tone } = $derived(MARKS[mark ?? 'none'])}
          {const label = $derived(`${title} at ${places[column]}`)}
          <button
            class={mark}
            tabindex="-1"
            data-tone={tone}
            title={label}
            aria-label={label}
            onclick={() => show(label, jobs)}
          >
            {#if mark !== 'pass'}<Glyph strokeWidth={3.5} />{/if}
          </button>
        {:else}
          <span></span>
        {/if}
      {/each}
    </div>
  </div>
{:else}
  <p class="muted">No stored job has run it, so whether it passes is unknown.</p>
{/each}
{#if grid.lanes.length > 0}
  <p class="row muted small ends">
    <span>{date(grid.columns[0]?.at ?? '')}</span><span>{date(grid.columns.at(-1)?.at ?? '')}</span>
  </p>
{/if}
{#if failed.length > 0 || grid.pull_requests.length > 0}
  <div class="row wrap">
    {#if failed.length > 0}<Button
        keys={inDialog ? undefined : 'i'}
        onclick={() => show('Latest failures', failed)}
      >
        {count(failed.length, 'failure')}
      </Button>{/if}
    {#if grid.pull_requests.length > 0}
      <Button onclick={() => show('Failures on pull requests', grid.pull_requests)}>
        {grid.pull_requests.length} on pull requests
      </Button>
    {/if}
  </div>
{/if}

<style>
  .cells {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    gap: 1px;
    height: 1.125rem;
    margin-top: 2px;
  }
  .cells > * {
    display: flex;
    align-items: center;
    justify-content: center;
    overflow: hidden;
    border-radius: 2px;
    background: var(--neutral-wash);
    font-size: 0.5rem;
  }
  .cells > button {
    background: var(--tone);
    color: var(--surface);
  }
  .cells > .pass {
    background: color-mix(in srgb, var(--tone) 42%, var(--surface));
  }
  button:hover {
    outline: 2px solid var(--text);
    outline-offset: 0;
  }
  .ends {
    justify-content: space-between;
    margin-top: -2px;
  }
</style>
