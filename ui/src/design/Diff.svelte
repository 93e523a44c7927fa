<!-- A unified diff. One can run to thousands of lines, so only those in view are drawn. -->
<script lang="ts">
  import { appearance } from '$/shell/appearance.svelte';
  import { diffLines } from './diff';
  import VirtualList from './VirtualList.svelte';

  let { diff }: { diff: string } = $props();
</script>

<div class="diff">
  <VirtualList
    items={diffLines(diff)}
    itemHeight={appearance.pixels(1.25)}
    role="region"
    aria-label="Diff"
  >
    {#snippet children(line)}
      <code class={line.kind}>
        <span class="gutter">{line.before}</span><span class="gutter">{line.after}</span>{line.text}
      </code>
    {/snippet}
  </VirtualList>
</div>

<style>
  .diff {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 10rem;
    overflow: hidden;
    border: var(--border);
    border-radius: var(--radius);
    background: var(--sunken);
  }
  code {
    display: block;
    width: max-content;
    min-width: 100%;
    height: var(--item-height);
    padding-right: var(--space-3);
    line-height: var(--item-height);
    white-space: pre;
  }
  .gutter {
    display: inline-block;
    width: 2.75rem;
    padding-right: var(--space-2);
    color: var(--muted);
    text-align: right;
    -webkit-user-select: none;
    user-select: none;
  }
  .file {
    padding-left: var(--space-3);
    background: var(--neutral-wash);
    font-weight: 600;
  }
  .file .gutter {
    display: none;
  }
  .hunk {
    color: var(--muted);
  }
  .added {
    background: var(--good-wash);
    color: var(--good);
  }
  .removed {
    background: var(--bad-wash);
    color: var(--bad);
  }
</style>
