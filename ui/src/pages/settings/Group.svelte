<!-- Some keys of a struct: a row for each simple one, and a heading for each other. -->
<script lang="ts">
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import Button from '$/design/Button.svelte';
  import Sentence from '$/design/Sentence.svelte';
  import Control from './Control.svelte';
  import { isSimple, same, titleOf, type Key } from './shape';
  import Value from './Value.svelte';

  interface Props {
    keys: Key[];
    value: Record<string, unknown>;
    defaults?: Record<string, unknown>;
  }

  let { keys, value = $bindable(), defaults }: Props = $props();
</script>

{#snippet reset(name: string)}
  <span class="reset">
    {#if defaults && !same(value[name], defaults[name])}
      <Button
        kind="quiet"
        icon={Undo2}
        label="Reset {titleOf(name)} to its default"
        onclick={() => (value[name] = structuredClone(defaults[name]))}
      />
    {/if}
  </span>
{/snippet}

{#each keys.filter(({ shape }) => isSimple(shape)) as { name, doc, shape } (name)}
  <div class="setting">
    <div>
      <strong title={name}>{titleOf(name)}</strong>
      <p class="muted small"><Sentence text={doc} /></p>
    </div>
    <div class="row">
      <Control {shape} label={titleOf(name)} needed={!defaults} bind:value={value[name]} />
    </div>
    {@render reset(name)}
  </div>
{/each}
{#each keys.filter(({ shape }) => !isSimple(shape)) as { name, doc, shape } (name)}
  <div class="group" role="group" aria-label={titleOf(name)}>
    <div class="row head">
      <div class="grow">
        <h2 title={name}>{titleOf(name)}</h2>
        <p class="muted small"><Sentence text={doc} /></p>
      </div>
      {@render reset(name)}
    </div>
    <Value {shape} label={titleOf(name)} bind:value={value[name]} defaults={defaults?.[name]} />
  </div>
{/each}

<style>
  .setting {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 1fr) auto;
    align-items: center;
    gap: 0 var(--space-3);
    padding: var(--space-2) 0;
  }
  .setting + .setting {
    border-top: var(--border);
  }
  strong {
    font-weight: 540;
  }
  .reset {
    width: var(--control);
  }
  .group:not(:first-child) {
    margin-top: var(--space-5);
  }
  .head {
    min-height: var(--control);
    margin-bottom: var(--space-1);
  }
  .group :global(.group h2) {
    font-size: var(--text-md);
  }
</style>
