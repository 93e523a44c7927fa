<script lang="ts">
  import ExternalLink from '@lucide/svelte/icons/external-link';
  import type { TicketCell } from '$/bindings/TicketCell';
  import Chip from '$/design/Chip.svelte';
  import Link from '$/design/Link.svelte';
  import Mark from '$/design/Mark.svelte';
  import { navigation } from '$/shell/navigation.svelte';
  import { TICKET_ROLES, TICKET_SOURCES, TICKET_STATUSES } from '$/triage/looks';

  let { tickets }: { tickets: TicketCell[] } = $props();
</script>

<ul class="stack">
  {#each tickets as { key, url, status, source, role } (key)}
    <li class="row wrap">
      <Mark look={TICKET_STATUSES[status]} />
      <button onclick={() => navigation.go('tickets', key)}>{key}</button>
      {#if url}<Link {url}><ExternalLink aria-label="Open {key} in the browser" /></Link>{/if}
      {#if TICKET_ROLES[role]}<Chip>{TICKET_ROLES[role]}</Chip>{/if}
      <span class="muted small about">
        {TICKET_STATUSES[status].title}, {TICKET_SOURCES[source]}
      </span>
    </li>
  {/each}
</ul>

<style>
  ul {
    gap: var(--space-1);
  }
  li {
    gap: 0 0.375rem;
  }
  button {
    color: var(--accent);
  }
  button:hover {
    text-decoration: underline;
  }
  .about {
    margin-left: auto;
  }
</style>
