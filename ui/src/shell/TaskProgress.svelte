<!-- A task's progress while it runs, and its failure afterwards. -->
<script lang="ts">
  import Button from '$/design/Button.svelte';
  import { number, sentence } from '$/design/format';
  import Meter from '$/design/Meter.svelte';
  import ProblemNote from '$/design/ProblemNote.svelte';
  import Spinner from '$/design/Spinner.svelte';
  import type { Task } from './tasks.svelte';

  let { task }: { task: Task } = $props();
  const progress = $derived(task.progress);
</script>

{#if task.running}
  <div class="row small" role="status">
    <Spinner />
    <span class="truncate">{progress ? sentence(progress.stage) : task.title}</span>
    {#if progress?.total}
      <Meter value={progress.done / progress.total} label={task.title} />
      <span class="muted number">{number(progress.done)}/{number(progress.total)}</span>
    {:else if progress?.done}
      <span class="muted number">{number(progress.done)}</span>
    {/if}
    <Button kind="quiet" onclick={task.cancel}>Cancel</Button>
  </div>
{:else if task.problem}
  <ProblemNote problem={task.problem} />
{/if}
