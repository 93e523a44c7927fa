<script lang="ts">
  import type { Action } from '$/bindings/Action';
  import type { Decision } from '$/bindings/Decision';
  import { groupBy } from '$/collections';
  import { takeBack } from '$/decide/decide';
  import Button from '$/design/Button.svelte';
  import { date } from '$/design/format';

  let { decisions }: { decisions: Decision[] } = $props();

  // One key press decides for several targets, and is undone as one.
  const together = $derived(
    groupBy(decisions, ({ at, author, action }) => `${describe(action)}\n${author}, ${at}`),
  );

  function describe(action: Action): string {
    switch (action.kind) {
      case 'keep':
        return 'Kept off on purpose';
      case 'snooze':
        return `Snoozed until ${date(action.until)}`;
      case 'link':
        return `Linked to ${action.ticket}`;
      case 'unlink':
        return `Unlinked from ${action.ticket}`;
      case 'assign':
        return `Assigned to ${action.owner}`;
      case 'note':
        return 'A note';
      case 'debt':
        return 'Marked as debt';
      case 'certain_failure':
        return 'It failed every time';
      case 'fix_landed':
        return 'A fix has landed';
      case 'excuse':
        return 'A failure was excused';
      case 'undo':
        return 'A decision was undone';
    }
  }
</script>

<ul class="stack">
  {#each together as [key, all] (key)}
    {const { action, reason, author, at } = $derived(all[0])}
    <li class="row">
      <div class="grow">
        <p class="prose">{describe(action)}{reason && `: ${reason}`}</p>
        <p class="muted small">
          {all.map(({ disable }) => disable.target).join(', ')} · {author}, {date(at)}
        </p>
      </div>
      <Button onclick={() => takeBack(all.map(({ id }) => id))}>Undo</Button>
    </li>
  {/each}
</ul>
