<script lang="ts">
  import type { DisableRow } from '$/bindings/DisableRow';
  import Meter from '$/design/Meter.svelte';
  import { dialogs } from '$/shell/dialogs.svelte';
  import ProofDialog from './ProofDialog.svelte';

  let { disable, named }: { disable: DisableRow; named: boolean } = $props();

  const { proof, target } = $derived(disable);
</script>

<div class="stack proof">
  <p class="row">
    <button onclick={() => dialogs.open(ProofDialog, { disable })}>
      Proof{named ? ` on ${target}` : ''}
    </button>
    <span class="summary muted grow">{proof.summary}</span>
  </p>
  <Meter
    value={proof.confidence}
    label="Proof on {target}"
    tone={proof.complete ? 'good' : 'accent'}
  />
</div>

<style>
  .proof {
    gap: var(--space-1);
    padding: 2px 0 var(--space-1);
  }
  p {
    align-items: start;
  }
  button {
    color: var(--accent);
    font-weight: 600;
  }
  button:hover {
    text-decoration: underline;
  }
  .summary {
    text-align: right;
  }
</style>
