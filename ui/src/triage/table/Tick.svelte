<script lang="ts">
  import Check from '@lucide/svelte/icons/check';

  let { checked, label, toggle }: { checked: boolean; label: string; toggle: () => void } =
    $props();
</script>

<!-- It declines the focus, so that the space bar goes on meaning the row under the cursor. -->
<button
  role="checkbox"
  tabindex="-1"
  aria-checked={checked}
  aria-label={label}
  onclick={toggle}
  onmousedown={(event) => event.preventDefault()}
>
  {#if checked}<Check strokeWidth={3.5} />{/if}
</button>

<style>
  button {
    display: grid;
    place-items: center;
    width: 0.875rem;
    height: 0.875rem;
    border: 1px solid var(--line-strong);
    border-radius: 0.25rem;
    background: var(--surface);
    font-size: 0.5625rem;
  }
  [aria-checked='true'] {
    border-color: transparent;
    background: var(--accent-solid);
    color: #fff;
  }
</style>
