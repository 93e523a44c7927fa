<!-- The heading and body of a page. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    /** What the page is for, in one sentence. */
    text?: string;
    actions?: Snippet;
    /** The content brings its own padding and scrolling. */
    flush?: boolean;
    children: Snippet;
  }

  let { title, text, actions, flush = false, children }: Props = $props();
</script>

<div class="page">
  <div class="row head">
    <h1>{title}</h1>
    <p class="muted truncate grow" title={text}>{text}</p>
    {@render actions?.()}
  </div>
  <div class={['stack', 'body', flush && 'flush']}>{@render children()}</div>
</div>

<style>
  .page {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
  .head {
    flex: none;
    height: 2.75rem;
    padding: 0 var(--space-2) 0 var(--space-4);
    border-bottom: var(--border);
  }
  h1 {
    flex: none;
    max-width: 60%;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .head p {
    margin-left: var(--space-1);
  }
  .body {
    position: relative;
    flex: 1;
    gap: var(--space-5);
    min-height: 0;
    padding: var(--space-5);
    overflow: auto;
  }
  .flush {
    gap: 0;
    padding: 0;
    overflow: hidden;
  }
</style>
