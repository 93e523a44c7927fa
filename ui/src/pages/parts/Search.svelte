<!-- The field that narrows a page. `/` leads to it, and Enter or Escape leaves it. -->
<script lang="ts">
  import SearchIcon from '@lucide/svelte/icons/search';
  import { commands } from '$/shell/commands.svelte';

  let { label, value = $bindable() }: { label: string; value: string } = $props();

  let input: HTMLInputElement;

  commands.offer(() => [
    { title: label, section: 'Find', icon: SearchIcon, keys: ['/'], run: () => input.select() },
  ]);
</script>

<div class="row grow">
  <span class="muted"><SearchIcon /></span>
  <input
    aria-label={label}
    placeholder={label}
    spellcheck="false"
    bind:this={input}
    bind:value
    onkeydown={({ key }) => ['Enter', 'Escape'].includes(key) && input.blur()}
  />
</div>

<style>
  div {
    position: relative;
  }
  span {
    position: absolute;
    left: var(--space-2);
    display: flex;
  }
  input {
    height: var(--control);
    padding-left: 1.75rem;
  }
</style>
