<script lang="ts">
  import ChevronsUpDown from '@lucide/svelte/icons/chevrons-up-down';
  import Chip from '$/design/Chip.svelte';
  import Logo from '$/design/Logo.svelte';
  import { chooseProject } from '$/welcome/opening';
  import { project } from './project.svelte';

  const summary = $derived(project.board?.project);
</script>

<button class="row" title={project.root} onclick={chooseProject}>
  <Logo size={28} />
  <span class="grow">
    <strong class="truncate">{summary?.name ?? 'Unskip'}</strong>
    <span class="row branch">
      <span class="muted truncate">{summary?.branch}</span>
      {#if summary?.demo}<Chip tone="warn" title="Everything in this project is invented">
          Demo
        </Chip>{/if}
    </span>
  </span>
  <span class="row muted"><ChevronsUpDown /></span>
</button>

<style>
  button {
    flex: none;
    gap: 0.375rem;
    height: 2.75rem;
    margin: var(--space-2) var(--space-2) 0;
    padding: 0 var(--space-1);
    border-radius: var(--radius);
    line-height: 1.25;
  }
  button:hover {
    background: var(--hover);
  }
  strong {
    display: block;
  }
  .branch {
    font-size: var(--text-xs);
  }
</style>
