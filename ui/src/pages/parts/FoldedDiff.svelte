<script lang="ts">
  import type { Preview } from '$/bindings/Preview';
  import Diff from '$/design/Diff.svelte';
  import { count } from '$/design/format';

  let { preview }: { preview: Preview } = $props();
</script>

<details>
  <summary>The edit, in {count(preview.files.length, 'file')}</summary>
  <div class="stack"><Diff diff={preview.diff} /></div>
</details>

<style>
  div {
    height: 18rem;
    margin-top: var(--space-2);
  }
</style>
