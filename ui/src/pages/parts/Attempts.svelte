<!-- Attempts, tallied by test and outcome, with the failures first. -->
<script lang="ts">
  import type { Attempt } from '$/bindings/Attempt';
  import { groupBy } from '$/collections';
  import Chip from '$/design/Chip.svelte';
  import Excerpt from '$/design/Excerpt.svelte';
  import { number } from '$/design/format';
  import Name from '$/design/Name.svelte';
  import { OUTCOMES } from '$/triage/looks';
  import Table from './Table.svelte';

  const ORDER = ['bad', 'warn', 'neutral', 'good'];

  let { attempts }: { attempts: Attempt[] } = $props();

  const rank = ([{ outcome }]: [Attempt, ...Attempt[]]) => ORDER.indexOf(OUTCOMES[outcome].tone);
  const rows = $derived(
    [...groupBy(attempts, ({ test, outcome }) => `${outcome} ${test}`).values()].sort(
      (a, b) => rank(a) - rank(b),
    ),
  );

  function longest(same: Attempt[]): string {
    const durations = same.flatMap(({ duration_ms: milliseconds }) => milliseconds ?? []);
    return durations.length > 0 ? `${number(Math.max(...durations))} ms` : '';
  }
</script>

<Table columns={['Test', 'Outcome', '#Attempts', '#Longest']} {rows}>
  {#snippet children(same)}
    {const { test, outcome, failure } = $derived(same[0])}
    <td>
      {#if failure}
        <details>
          <summary>
            <Name text={test} /> <span class="muted small">{failure.signature}</span>
          </summary>
          <Excerpt>{failure.excerpt}</Excerpt>
        </details>
      {:else}
        <Name text={test} />
      {/if}
    </td>
    <td class="tight"><Chip tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].title}</Chip></td>
    <td class="number">{number(same.length)}</td>
    <td class="number muted">{longest(same)}</td>
  {/snippet}
</Table>

<style>
  summary {
    cursor: pointer;
  }
</style>
