<!-- Disables of which some have ended. It answers whether to show the others in triage. -->
<script lang="ts">
  import List from '@lucide/svelte/icons/list';
  import Button from '$/design/Button.svelte';
  import Chip from '$/design/Chip.svelte';
  import Dialog from '$/design/Dialog.svelte';
  import { count, number } from '$/design/format';
  import type { Answering } from '$/shell/dialogs.svelte';
  import type { Noted } from './rows';
  import Table from './Table.svelte';
  import TestLink from './TestLink.svelte';

  interface Props extends Answering<true> {
    title: string;
    disables: Noted[];
    present: Set<Noted>;
  }

  let { title, disables, present, close }: Props = $props();
</script>

<Dialog {title} subtitle={count(disables.length, 'disable')} size="medium" {close}>
  {#if disables.length > 0}
    <Table columns={['Test', 'Target', 'Now']} rows={disables}>
      {#snippet children(disable)}
        <td>
          <TestLink test={disable.test} />{#if disable.note}<p class="muted small">
              {disable.note}
            </p>{/if}
        </td>
        <td class="tight"><Chip>{disable.target}</Chip></td>
        <td class="tight muted">{present.has(disable) ? 'Off' : 'No longer off'}</td>
      {/snippet}
    </Table>
  {/if}
  {#snippet footer()}
    <Button icon={List} data-focus disabled={present.size === 0} onclick={() => close(true)}>
      Show the {number(present.size)} still off in triage
    </Button>
  {/snippet}
</Dialog>
