<!-- The engine's words. What stands between backticks is code, or a command that the window has. -->
<script lang="ts">
  import { commands, type Command } from '$/shell/commands.svelte';
  import { dialogs } from '$/shell/dialogs.svelte';

  let { text }: { text: string } = $props();

  function follow(command: Command) {
    dialogs.cancelAll();
    return commands.run(command);
  }
</script>

{#snippet quoted(part: string)}
  {const command = $derived(commands.standingFor(part))}
  {#if command}
    <button type="button" title={part} onclick={() => follow(command)}>
      {command.title.replace('…', '')}
    </button>
  {:else}
    <code>{part}</code>
  {/if}
{/snippet}

{#each text.split(/`([^`]+)`/) as part, index (index)}{#if index % 2}{@render quoted(
      part,
    )}{:else}{part}{/if}{/each}

<style>
  /* It moves to the next line whole, rather than break inside a flag. */
  code {
    display: inline-block;
    max-width: 100%;
  }
  button {
    color: var(--text);
    font-weight: 540;
    text-decoration: underline;
  }
</style>
