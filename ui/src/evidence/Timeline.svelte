<script lang="ts">
  import CirclePause from '@lucide/svelte/icons/circle-pause';
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import Gavel from '@lucide/svelte/icons/gavel';
  import MessageSquare from '@lucide/svelte/icons/message-square';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Play from '@lucide/svelte/icons/play';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import Ticket from '@lucide/svelte/icons/ticket';
  import Trash from '@lucide/svelte/icons/trash';
  import type { Event } from '$/bindings/Event';
  import type { EventKind } from '$/bindings/EventKind';
  import Button from '$/design/Button.svelte';
  import { date } from '$/design/format';
  import Link from '$/design/Link.svelte';
  import type { Look } from '$/design/look';
  import Mark from '$/design/Mark.svelte';

  const KINDS: Record<EventKind, Look> = {
    disabled: { title: 'Disabled', icon: CirclePause, tone: 'warn' },
    reenabled: { title: 'Re-enabled', icon: Play, tone: 'good' },
    removed: { title: 'Removed', icon: Trash, tone: 'neutral' },
    renamed: { title: 'Renamed', icon: Pencil, tone: 'neutral' },
    comment: { title: 'Comment', icon: MessageSquare, tone: 'neutral' },
    ticket: { title: 'Ticket', icon: Ticket, tone: 'accent' },
    trial: { title: 'Trial', icon: FlaskConical, tone: 'info' },
    relapse: { title: 'Relapse', icon: RotateCcw, tone: 'bad' },
    decision: { title: 'Decision', icon: Gavel, tone: 'accent' },
  };
  const AT_A_TIME = 15;

  let { events }: { events: Event[] } = $props();

  let shown = $state(AT_A_TIME);
</script>

<ol>
  {#each events.slice(0, shown) as event, index (index)}
    <li>
      <span class="mark"><Mark look={KINDS[event.kind]} /></span>
      <p class="prose">{event.title}</p>
      <p class="muted small">
        <Link url={event.url}>{date(event.at)}</Link>
        {[event.author, event.targets.join(', ')]
          .filter(Boolean)
          .map((part) => ` · ${part}`)
          .join('')}
      </p>
      {#if event.detail}<p class="detail prose small">{event.detail}</p>{/if}
    </li>
  {/each}
</ol>
{#if events.length > shown}<Button onclick={() => (shown += AT_A_TIME)}>
    Show earlier events
  </Button>{/if}

<style>
  li {
    position: relative;
    margin-left: 0.4375rem;
    padding: 0 0 var(--space-3) var(--space-4);
    border-left: var(--border);
  }
  li:last-child {
    padding-bottom: 0;
    border-color: transparent;
  }
  .mark {
    position: absolute;
    left: -0.5rem;
    display: flex;
    padding: 0.15rem 0;
    background: var(--surface);
  }
  .detail {
    margin-top: var(--space-1);
    padding: 0.375rem var(--space-2);
    border-radius: var(--radius);
    background: var(--sunken);
  }
</style>
