<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { groupBy } from '$/collections';
  import { unstage } from '$/decide/stage';
  import Button from '$/design/Button.svelte';
  import { count } from '$/design/format';
  import Mark from '$/design/Mark.svelte';
  import VirtualList from '$/design/VirtualList.svelte';
  import { appearance } from '$/shell/appearance.svelte';
  import { STAGED } from './looks';
  import { tray } from './tray.svelte';

  const byIntent = $derived([
    ...groupBy(
      [...tray.changes, ...tray.staged.filter(({ intent }) => intent === 'trial')],
      ({ intent }) => intent,
    ),
  ]);
</script>

<div class="list">
  <div class="row head">
    <h3 class="grow truncate">
      {byIntent
        .map(([intent, all]) => `${all.length} ${STAGED[intent].title.toLowerCase()}`)
        .join(', ')}
    </h3>
    <Button kind="quiet" onclick={() => unstage(tray.staged)}>Remove all</Button>
  </div>
  <VirtualList
    items={byIntent.flatMap(([, all]) => all)}
    itemHeight={appearance.pixels(2.625)}
    role="list"
    aria-label={count(tray.size, 'staged item')}
    data-focus={tray.changes.length > 0 || undefined}
  >
    {#snippet children(staged)}
      <div class="row item" role="listitem">
        <Mark look={STAGED[staged.intent]} />
        <div class="grow">
          <p class="small truncate" title={staged.test}>{staged.test}</p>
          <p class="muted small truncate" title={staged.reason}>
            {staged.target}{staged.reason && ` · ${staged.reason}`}
          </p>
        </div>
        <Button
          kind="quiet"
          icon={X}
          tabindex={-1}
          label="Take {staged.test} on {staged.target} out"
          onclick={() => unstage([staged])}
        />
      </div>
    {/snippet}
  </VirtualList>
</div>

<style>
  .list {
    display: flex;
    flex-direction: column;
    overflow: hidden;
    border: var(--border);
    border-radius: var(--radius);
  }
  .list :global([role='list']) {
    outline: 0;
  }
  .head {
    padding: var(--space-1) var(--space-1) var(--space-1) var(--space-3);
    border-bottom: var(--border);
    background: var(--sunken);
  }
  .item {
    height: var(--item-height);
    padding: 0 var(--space-1) 0 var(--space-3);
    border-bottom: var(--border);
    line-height: 1.3;
  }
</style>
