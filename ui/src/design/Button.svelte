<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import Keys from './Keys.svelte';
  import type { Icon } from './look';

  interface Props extends HTMLButtonAttributes {
    kind?: 'plain' | 'primary' | 'quiet';
    icon?: Icon;
    /** The shortcut to show. Registering it is up to a command. */
    keys?: string;
    /** Names a button that shows an icon alone. */
    label?: string;
  }

  let { kind = 'plain', icon: Glyph, keys, label, children, ...rest }: Props = $props();
</script>

<button
  type="button"
  class={[kind, !children && 'square']}
  aria-label={label}
  title={label}
  {...rest}
>
  {#if Glyph}<Glyph />{/if}
  {@render children?.()}
  {#if keys}<span aria-hidden="true"><Keys {keys} /></span>{/if}
</button>

<style>
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 0.375rem;
    height: var(--control);
    padding: 0 0.625rem;
    border: 1px solid transparent;
    border-radius: var(--radius);
    font-size: var(--text-sm);
    font-weight: 520;
    white-space: nowrap;
  }
  span {
    display: flex;
    margin-right: -0.25rem;
  }
  .square {
    width: var(--control);
    padding: 0;
    font-size: var(--text-md);
  }
  .plain {
    border-color: var(--line-strong);
    background: var(--raised);
  }
  .quiet {
    padding-inline: var(--space-2);
    color: var(--muted);
  }
  .quiet.square {
    padding: 0;
  }
  .primary {
    --key-text: #fff;
    --key-ground: #00000030;
    background: var(--accent-solid);
    color: #fff;
  }
  button:hover:enabled {
    background-image: linear-gradient(var(--hover), var(--hover));
  }
  .quiet:hover:enabled {
    color: var(--text);
  }
  .primary:focus-visible {
    outline-offset: 2px;
  }
  button:is(:disabled, [aria-disabled='true']) {
    opacity: 0.5;
    cursor: default;
  }
</style>
