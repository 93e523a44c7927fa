<script lang="ts" module>
  export interface Question {
    title: string;
    subtitle?: string;
    label: string;
    hint?: string;
    initial?: string;
    /** The button's text. */
    verb: string;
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

    close,
  }: Question & Answering<string> = $props();

  let text = $derived(initial);
  const answer = $derived(text.trim());
  const submit = () => answer && close(answer);

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    submit();
  }
</script>

<Dialog {title} {subtitle} {close} {submit}>
  <Field {label} {hint}>
    <textarea data-focus rows={initial ? 4 : 2} bind:value={text} {onkeydown}></textarea>
  </Field>
  {#snippet footer()}
    <Button kind="primary" type="submit" keys="enter" disabled={!answer}>{verb}</Button>
  {/snippet}
</Dialog>
