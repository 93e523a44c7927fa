<script lang="ts">
  import type { Decision } from '$/bindings/Decision';
  import { groupBy } from '$/collections';
  import { takeBack } from '$/decide/decide';
  import { describe } from '$/decide/describe';
  import Button from '$/design/Button.svelte';
  import { date } from '$/design/format';

  let { decisions }: { decisions: Decision[] } = $props();

  // One key press decides for several targets, and is undone as one.
  const together = $derived(
    groupBy(decisions, ({ at, author, action }) => `${describe(action)}\n${author}, ${at}`),
  );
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
