<!-- Dialogs and toasts, above whatever is on screen. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import Button from '$/design/Button.svelte';
  import Callout from '$/design/Callout.svelte';
  import Name from '$/design/Name.svelte';
  import Hint from '$/design/Hint.svelte';
  import { dialogs } from './dialogs.svelte';
  import { toasts, type Toast } from './toasts.svelte';

  /** Whatever was shown last is on top, so a failure inside a dialog is not hidden behind it. */
  function raise(messages: HTMLElement) {
    void toasts.shown;
    messages.showPopover();
    return () => messages.hidePopover();
  }

  async function act(toast: Toast) {
    toasts.dismiss(toast);
    await toast.action?.run();
  }
</script>

{#each dialogs.stack as dialog (dialog)}
  <dialog.component {...dialog.props} />
{/each}

<section
  class={['stack', dialogs.stack.length > 0 && 'high']}
  aria-label="Messages"
  aria-live="polite"
  popover="manual"
  {@attach raise}
>
  {#each toasts.shown as toast (toast)}
    <div class="toast">
      <Callout tone={toast.tone}>
        <p><Name text={toast.text} /></p>
        {#if toast.detail}<p class="muted"><Hint text={toast.detail} /></p>{/if}
        {#snippet action()}
          <div class="row buttons">
            {#if toast.action}
              <Button
                kind="quiet"
                keys={toast.action.keys}
                onclick={() => act(toast).catch(toasts.fail)}
              >
                {toast.action.title}
              </Button>
            {/if}
            <Button kind="quiet" icon={X} label="Dismiss" onclick={() => toasts.dismiss(toast)} />
          </div>
        {/snippet}
      </Callout>
    </div>
  {/each}
</section>

<style>
  section {
    inset: auto var(--space-4) 2.75rem auto;
    padding: 0;
    overflow: visible;
    border: 0;
    background: none;
    color: inherit;
    width: clamp(352px, 29vw - 1rem, 33rem);
  }
  /* A dialog has its buttons in its corners. */
  .high {
    inset: var(--space-4) 0 auto;
    margin-inline: auto;
  }
  .toast {
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    box-shadow: var(--shadow);
  }
  .buttons {
    align-self: start;
    gap: 0;
    margin: -0.3125rem -0.5rem -0.3125rem 0;
  }
</style>
