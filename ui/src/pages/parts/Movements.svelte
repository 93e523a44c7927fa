<!-- Commits that turned tests off or on, each with its disables. -->
<script lang="ts">
  import type { Movement } from '$/bindings/Movement';
  import { nameOf } from '$/decide/decide';
  import Chip from '$/design/Chip.svelte';
  import { date, shortCommit } from '$/design/format';
  import Jump from './Jump.svelte';
  import { showDisables } from './rows';
  import Table from './Table.svelte';

  let { movements }: { movements: Movement[] } = $props();
</script>

<Table columns={['Date', 'Commit', 'Disables']} rows={movements} batch={10}>
  {#snippet children({ commit, cause, disables })}
    <td class="tight muted">{date(commit.at)}</td>
    <td>
      {commit.subject} <span class="muted small">{commit.author}, {shortCommit(commit.id)}</span>
    </td>
    <td>
      <Jump onclick={() => showDisables(commit.subject, disables)}>{nameOf(disables)}</Jump>
      {#if cause === 'test_removed'}<Chip>Test removed</Chip>{/if}
    </td>
  {/snippet}
</Table>
