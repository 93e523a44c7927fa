<!-- The control for a setting that needs only one. -->
<script lang="ts">
  import { lines } from '../parts/text';
  import { same, titleOf, type Shape } from './shape';

  /** A longer text, such as a pattern, is given room to wrap. */
  const LONGEST_LINE = 44;

  interface Props {
    shape: Shape;
    label: string;
    value: unknown;
    /** It stays on one line, to fit a table. */
    compact?: boolean;
    /** It has no default, so a text must be given. */
    needed?: boolean;
  }

  let { shape, label, value = $bindable(), compact = false, needed = false }: Props = $props();

  const required = $derived(needed && shape.kind === 'text' && !shape.nullable);

  /** What was typed stays as it is for as long as it means the value: a trailing line end, say. */
  let typed = $state('');
  const text = $derived(same(parse(typed), value) && typed ? typed : format(value));
  const rows = $derived(
    Math.min(
      8,
      text.split('\n').reduce((sum, line) => sum + Math.floor(line.length / LONGEST_LINE) + 1, 0),
    ),
  );

  function format(value: unknown): string {
    if (shape.kind === 'json') return JSON.stringify(value);
    return Array.isArray(value) ? value.join('\n') : String(value ?? '');
  }

  function parse(text: string): unknown {
    if (text === '' && shape.nullable) return null;
    if (shape.kind === 'list') return lines(text);
    if (shape.kind !== 'json') return text;
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  }

  function type(text: string) {
    [typed, value] = [text, parse(text)];
  }
</script>

{#if shape.kind === 'flag'}
  <input type="checkbox" aria-label={label} bind:checked={value as boolean} />
{:else if shape.kind === 'number'}
  <input
    type="number"
    min="0"
    step="any"
    aria-label={label}
    required={!shape.nullable}
    bind:value
  />
{:else if shape.kind === 'choice'}
  <select aria-label={label} bind:value>
    {#if shape.nullable}<option value={null}>Not set</option>{/if}
    {#each shape.options as option (option)}<option value={option}>{titleOf(option)}</option>{/each}
  </select>
{:else if compact}
  <input
    aria-label={label}
    title={text}
    style:--length={text.length}
    {required}
    spellcheck="false"
    bind:value={() => text, type}
  />
{:else}
  <textarea
    aria-label={label}
    placeholder={shape.kind === 'list' ? 'One on each line' : shape.nullable ? 'Not set' : ''}
    spellcheck="false"
    {rows}
    {required}
    bind:value={() => text, type}
    onkeydown={(event) =>
      event.key === 'Enter' && shape.kind === 'text' && rows === 1 && event.preventDefault()}
  ></textarea>
{/if}

<style>
  input,
  textarea {
    font: var(--text-sm) / 1.5 var(--font-code);
    font-variant-ligatures: none;
    resize: none;
  }
  [title] {
    padding-inline: 0.375rem;
    font-size: var(--text-xs);
    text-overflow: ellipsis;
  }
  /* While it is edited, it spreads over its neighbours to show all of its text. */
  [title]:focus {
    position: relative;
    width: clamp(100%, (var(--length) + 3) * 1ch, 30rem);
    max-width: none;
  }
  [type='number'] {
    max-width: 7rem;
  }
</style>
