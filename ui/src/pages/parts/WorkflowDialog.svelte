<!-- A workflow that Unskip ships, shown before it is written into the work tree. -->
<script lang="ts">
  import type { Answering } from '$/shell/dialogs.svelte';
  import { toasts } from '$/shell/toasts.svelte';
  import WriteDialog from './WriteDialog.svelte';

  interface Props extends Answering {
    title: string;
    subtitle: string;
    text: () => Promise<string>;
    write: (replace: boolean) => Promise<string>;
  }

  let { title, subtitle, text, write, close }: Props = $props();

  let replace = $state(false);
</script>

<WriteDialog
  {title}
  {subtitle}
  verb="Write the file"
  request={replace}
  preview={text}
  send={(_, replace) => write(replace)}
  sent={(path) =>
    toasts.show({
      tone: 'good',
      text: 'Wrote the workflow. Commit it to put it to use.',
      detail: path,
    })}
  {close}
>
  {#snippet fields()}
    <label class="row">
      <input type="checkbox" data-focus bind:checked={replace} /> Replace a file of that name that differs
    </label>
  {/snippet}
  {#snippet children(text)}<pre class="prose">{text}</pre>{/snippet}
</WriteDialog>
