<!-- One of a few options, side by side. -->
<script lang="ts" generics="T extends string">
  interface Props {
    label: string;
    options: Record<T, string>;
    value: T;
  }

  let { label, options, value = $bindable() }: Props = $props();
</script>

<div role="group" aria-label={label}>
  {#each Object.entries(options) as [option, title] (option)}
    <button type="button" aria-pressed={option === value} onclick={() => (value = option as T)}>
      {title}
    </button>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
    flex: none;
    align-self: start;
    height: var(--control);
    padding: 2px;
    border-radius: var(--radius);
    background: var(--neutral-wash);
  }
  button {
    padding: 0 var(--space-3);
    border-radius: 0.25rem;
    color: var(--muted);
    font-size: var(--text-sm);
    font-weight: 520;
  }
  [aria-pressed='true'] {
    background: var(--surface);
    box-shadow: 0 0 0 1px var(--line);
    color: var(--text);
  }
</style>
