<script lang="ts">
  import { groupBy } from '$/collections';
  import Dialog from '$/design/Dialog.svelte';
  import Keys from '$/design/Keys.svelte';
  import { commands } from './commands.svelte';
  import type { Answering } from './dialogs.svelte';

  let { close }: Answering = $props();

  const keyed = $derived(commands.all.filter((command) => command.keys));
  const sections = $derived(groupBy(keyed, (command) => command.section));
</script>

<Dialog
  title="Keyboard"
  subtitle="Decisions apply to the selected rows, or else to the row or group under the cursor."
  size="medium"
  {close}
>
  <div class="columns">
    {#each sections as [section, members] (section)}
      <section>
        <h3>{section}</h3>
        {#each members as command (command)}
          <p class="row">
            <span class="grow">{command.title}</span><Keys keys={command.keys?.[0] ?? ''} />
          </p>
        {/each}
      </section>
    {/each}
  </div>
</Dialog>

<style>
  .columns {
    columns: 3;
    column-gap: var(--space-5);
  }
  section {
    padding-top: var(--space-3);
    break-inside: avoid;
  }
  h3 {
    margin-bottom: var(--space-1);
    padding-bottom: var(--space-1);
    border-bottom: var(--border);
  }
  p {
    min-height: 1.5rem;
  }
</style>
