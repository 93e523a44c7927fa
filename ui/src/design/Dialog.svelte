<!-- A titled dialog, and a form: Enter in a field, or Ctrl+Enter anywhere, submits it. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { ComponentProps, Snippet } from 'svelte';
  import { stroke } from '$/shell/keys';
  import Button from './Button.svelte';
  import Modal from './Modal.svelte';

  interface Props {
    title: string;
    subtitle?: string;
    size?: ComponentProps<typeof Modal>['size'];
    close: () => void;
    submit?: () => void;
    /** The element in it that has `data-focus` gets the focus. */
    children: Snippet;
    footer?: Snippet;
  }

  let { title, subtitle, size, close, submit, children, footer }: Props = $props();

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    submit?.();
  }

  function onkeydowncapture(event: KeyboardEvent & { currentTarget: HTMLFormElement }) {
    if (stroke(event) !== 'ctrl+enter') return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) event.currentTarget.requestSubmit();
  }
</script>

<Modal label={title} {size} {close}>
  <form {onsubmit} {onkeydowncapture}>
    <div class="row head">
      <div class="grow">
        <h2 class="truncate">{title}</h2>
        {#if subtitle}<p class="muted truncate">{subtitle}</p>{/if}
      </div>
      <Button kind="quiet" icon={X} label="Close" onclick={() => close()} />
    </div>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div class="stack body" tabindex="0" data-fallback-focus>{@render children()}</div>
    {#if footer}<div class="row foot">{@render footer()}</div>{/if}
  </form>
</Modal>

<style>
  form {
    display: flex;
    flex: auto;
    flex-direction: column;
    min-height: 0;
  }
  .head {
    align-items: start;
    padding: var(--space-4) var(--space-3) var(--space-2) var(--space-4);
  }
  .body {
    flex: auto;
    gap: var(--space-3);
    min-height: 0;
    padding: var(--space-1) var(--space-4) var(--space-4);
    overflow: auto;
    outline: 0;
  }
  .foot {
    justify-content: end;
    padding: var(--space-3) var(--space-4);
    border-top: var(--border);
  }
</style>
