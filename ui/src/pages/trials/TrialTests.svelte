<script lang="ts">
  import type { TrialTest } from '$/bindings/TrialTest';
  import Chip from '$/design/Chip.svelte';
  import Link from '$/design/Link.svelte';
  import Meter from '$/design/Meter.svelte';
  import Status from '../parts/Status.svelte';
  import Table from '../parts/Table.svelte';
  import TestLink from '../parts/TestLink.svelte';
  import { VERDICTS } from './looks';

  let { tests }: { tests: TrialTest[] } = $props();

  const rows = $derived(
    Object.keys(VERDICTS).flatMap((verdict) => tests.filter((test) => test.verdict === verdict)),
  );
</script>

<Table columns={['Verdict', 'Test', 'Proof']} {rows}>
  {#snippet children({ test, target, verdict, why, proof, url })}
    <td class="tight"><Status look={VERDICTS[verdict]} /></td>
    <td>
      <TestLink {test} />
      <Chip>{target}</Chip>
      <p class="muted small">
        {why}
        {#if url}<Link {url}>Open the job</Link>{/if}
      </p>
    </td>
    <td class="tight" title={proof.summary}>
      <Meter
        value={proof.confidence}
        label="Proof of {test}"
        tone={proof.complete ? 'good' : 'accent'}
      />
    </td>
  {/snippet}
</Table>
