<!-- One choice from a list that narrows as you type. -->
<script lang="ts" generics="T">
  import Check from '@lucide/svelte/icons/check';
  import Keys from '$/design/Keys.svelte';
  import Modal from '$/design/Modal.svelte';
  import { narrow, type Choice, type Picking } from './choices';
  import type { Answering } from './dialogs.svelte';

  let { title, note, choices, typed, close }: Picking<T> & Answering<Choice<T>> = $props();

  let text = $state('');
  const shown = $derived(narrow({ choices, typed }, text));
  let active = $state(0);

  function onkeydown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: shown.length - 1 }[event.key];
    if (step !== undefined) active = (active + step) % shown.length || 0;
    else if (event.key === 'Enter' && shown[active]) close(shown[active]);
    else return;
    event.preventDefault();
  }
</script>

<Modal label={title} {close}>
  <input
    data-focus
    role="combobox"
    aria-label={title}
    aria-expanded="true"
    aria-controls="choices"
    aria-activedescendant={shown[active] && `choice-${active}`}
    placeholder={title}
    spellcheck="false"
    bind:value={text}
    oninput={() => (active = 0)}
    {onkeydown}
  />
  <div id="choices" role="listbox" aria-label={title} hidden={shown.length === 0}>
    {#each shown as choice, index (index)}
      <button
        id="choice-{index}"
        class="row"
        role="option"
        tabindex="-1"
        aria-selected={index === active}
        onclick={() => close(choice)}
        onmousemove={() => (active = index)}
        {@attach (option) => {
          if (index === active) option.scrollIntoView({ block: 'nearest' });
        }}
      >
        {#if choice.icon}<span class="icon toned" data-tone={choice.tone ?? 'neutral'}>
            <choice.icon />
          </span>{/if}
        <span class="truncate grow">{choice.title}</span>
        {#if choice.detail}<span class="detail muted small truncate">{choice.detail}</span>{/if}
        {#if choice.checked}<Check aria-label="Chosen" />{/if}
        {#if choice.keys}<Keys keys={choice.keys} />{/if}
      </button>
    {/each}
  </div>
  {#if shown.length === 0}<p class="muted">
      {typed && !text ? 'Type an answer.' : 'Nothing matches.'}
    </p>{/if}
  {#if note}<p class="note muted small truncate">{note}</p>{/if}
</Modal>

<style>
  input {
    padding: var(--space-4);
    border: 0;
    border-bottom: var(--border);
    border-radius: 0;
    outline: 0;
    background: none;
    font-size: var(--text-lg);
  }
  #choices {
    max-height: 22rem;
    padding: 0.375rem;
    overflow: auto;
  }
  button {
    width: 100%;
    height: 2.125rem;
    padding: 0 0.625rem;
    border-radius: var(--radius);
  }
  [aria-selected='true'] {
    background: var(--accent-wash);
  }
  .icon {
    display: flex;
  }
  .detail {
    max-width: 55%;
  }
  p {
    padding: var(--space-4);
  }
  .note {
    padding-block: var(--space-2);
    border-top: var(--border);
    background: var(--sunken);
  }
</style>
