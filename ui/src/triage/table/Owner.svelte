<script lang="ts">
  import type { Owner } from '$/bindings/Owner';
  import Avatar from '$/design/Avatar.svelte';

  let { owner }: { owner: Owner | null } = $props();
</script>

{#if owner}
  <div class="row small">
    <Avatar name={owner.name} /><span class="truncate">{owner.name}</span>
  </div>
{/if}

<style>
  div {
    min-width: 0;
    gap: var(--space-1);
  }
  span {
    display: var(--roomy);
  }
</style>
