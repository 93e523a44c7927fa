<script lang="ts">
  import type { SourceExcerpt } from '$/bindings/SourceExcerpt';
  import { fileName } from '$/design/format';
  import Link from '$/design/Link.svelte';
  import Section from './Section.svelte';

  let { excerpt }: { excerpt: SourceExcerpt } = $props();

  const lines = $derived.by(() => {
    const lines = excerpt.lines.text.trimEnd().split(/\r?\n/);
    const margin = Math.min(
      ...lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0),
    );
    return lines.map((line) => line.slice(margin));
  });
</script>

<Section title="Entry">
  {#snippet aside()}
    <Link url={excerpt.url}>
      <span title={excerpt.file}>{fileName(excerpt.file)}:{excerpt.lines.first_line}</span>
    </Link>
  {/snippet}
  <div class="source">
    {#each lines as line, index (index)}
      <code class="muted gutter">{excerpt.lines.first_line + index}</code><code class="prose line">
        {line}
      </code>
    {/each}
  </div>
</Section>

<style>
  .source {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0 var(--space-2);
    padding: var(--space-2);
    border: var(--border);
    border-radius: var(--radius);
    background: var(--sunken);
  }
  code {
    font-size: var(--text-xs);
  }
  .line {
    padding-left: 4ch;
    text-indent: -4ch;
  }
  .gutter {
    text-align: right;
    -webkit-user-select: none;
    user-select: none;
  }
</style>
