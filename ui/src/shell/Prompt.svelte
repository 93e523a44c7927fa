<script lang="ts" module>
  export interface Question {
    title: string;
    subtitle?: string;
    label: string;
    hint?: string;
    initial?: string;
    /** The button's text. */
    verb: string;
    optional?: boolean;
  }
</script>

<script lang="ts">
  import Button from '$/design/Button.svelte';
  import Dialog from '$/design/Dialog.svelte';
  import Field from '$/design/Field.svelte';
  import type { Answering } from './dialogs.svelte';

  let {
    title,
    subtitle,
    label,
    hint,
    initial = '',
    verb,
    optional,
    close,
  }: Question & Answering<string> = $props();

  let text = $derived(initial);
  const complete = $derived(optional || text.trim() !== '');
</script>

<Dialog {title} {subtitle} {close} submit={() => complete && close(text.trim())}>
  <Field {label} {hint}><input data-focus bind:value={text} /></Field>
  {#snippet footer()}
    <Button kind="primary" type="submit" keys="enter" disabled={!complete}>{verb}</Button>
  {/snippet}
</Dialog>
