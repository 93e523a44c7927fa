<!-- A few headline numbers, side by side. -->
<script lang="ts" module>
  import type { Tone } from '$/design/look';

  export interface Figure {
    title: string;
    value: number;
    tone?: Tone;
    open?: () => unknown;
  }
</script>

<script lang="ts">
  import { number } from '$/design/format';

  let { figures }: { figures: Figure[] } = $props();
</script>

{#snippet face({ title, value, tone }: Figure)}
  <strong class={['number', tone && value > 0 && 'toned']} data-tone={tone}>{number(value)}</strong>
  <span class="muted small">{title}</span>
{/snippet}

<div class="figures">
  {#each figures as figure (figure.title)}
    {#if figure.open}
      <button type="button" onclick={figure.open}>{@render face(figure)}</button>
    {:else}
      <div>{@render face(figure)}</div>
    {/if}
  {/each}
</div>

<style>
  .figures {
    display: grid;
    flex: none;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    gap: var(--space-3);
  }
  .figures > * {
    display: grid;
    align-content: start;
    padding: var(--space-2) var(--space-4);
    border: var(--border);
    border-radius: var(--radius-lg);
  }
  button:hover {
    background: var(--hover);
  }
  strong {
    font-size: var(--text-xl);
  }
</style>
