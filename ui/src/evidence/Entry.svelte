<script lang="ts">
  import type { SourceExcerpt } from '$/bindings/SourceExcerpt';
  import { fileName } from '$/design/format';
  import Link from '$/design/Link.svelte';
  import Section from './Section.svelte';

  let { excerpt }: { excerpt: SourceExcerpt } = $props();
</script>

<Section title="Entry">
  {#snippet aside()}
    <Link url={excerpt.url}>
      <span title={excerpt.file}>{fileName(excerpt.file)}:{excerpt.lines.first_line}</span>
    </Link>
  {/snippet}
  <div class="source">
    {#each excerpt.lines.text.trimEnd().split(/\r?\n/) as line, index (index)}
      <code class="muted gutter">{excerpt.lines.first_line + index}</code><code class="prose">
        {line}
      </code>
    {/each}
  </div>
</Section>

<style>
  .source {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0 var(--space-1);
    padding: var(--space-2);
    border: var(--border);
    border-radius: var(--radius);
    background: var(--sunken);
  }
  code {
    font-size: var(--text-xs);
  }
  .gutter {
    text-align: right;
    -webkit-user-select: none;
    user-select: none;
  }
</style>
