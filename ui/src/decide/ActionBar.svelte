<!-- What can be decided about the chosen rows, and the key for each. -->
<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import Button from '$/design/Button.svelte';
  import { count, number } from '$/design/format';
  import { commands, isEnabled } from '$/shell/commands.svelte';
  import { chooseCommand } from '$/shell/general';
  import type { Row } from '$/triage/arrange';
  import { triage } from '$/triage/triage.svelte';
  import { mainDecisions, otherDecisions } from './commands';

  // A test may be in several groups.
  const testsIn = (rows: Row[]) =>
    triage.view.grouping ? new Set(rows.map(({ test }) => test)).size : rows.length;
  const selected = $derived(testsIn(triage.cursor.selected));
  const keepFocus = (event: Event) => event.preventDefault();
</script>

<div class={['row', 'bar', selected > 0 && 'selecting']} role="toolbar" aria-label="Decide">
  <span class="tally small number grow" role="status">
    {selected > 0 ? `${number(selected)} selected` : count(testsIn(triage.rows), 'test')}
  </span>
  {#each mainDecisions.filter(isEnabled) as command (command)}
    <Button
      kind="quiet"
      keys={command.keys?.[0]}
      onmousedown={keepFocus}
      onclick={() => commands.run(command)}
    >
      {command.title}
    </Button>
  {/each}
  <Button
    kind="quiet"
    icon={Ellipsis}
    label="More decisions"
    onmousedown={keepFocus}
    onclick={() => chooseCommand('Decide…', otherDecisions())}
  />
</div>

<style>
  .bar {
    /* It must fit on one line in a meeting too, so its type does not grow. */
    --text-sm: 12px;
    --text-xs: 11px;
    --space-2: 6px;
    flex-wrap: wrap;
    gap: 0;
    padding: 0.3125rem var(--space-2) 0.3125rem var(--space-4);
    border-top: var(--border);
  }
  .tally {
    min-width: 70px;
    color: var(--muted);
    white-space: nowrap;
  }
  .selecting {
    --key-ground: var(--surface);
    background: var(--accent-wash);
  }
  .selecting .tally {
    color: var(--accent);
    font-weight: 600;
  }
</style>
