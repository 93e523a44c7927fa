<!-- A target: one that the project knows, or any other. -->
<script lang="ts">
  import { distinct } from '$/collections';
  import Field from '$/design/Field.svelte';
  import { project } from '$/project/project.svelte';

  let { value = $bindable() }: { value: string } = $props();

  const id = $props.id();
  const targets = $derived(distinct(project.items.map(({ target }) => target)).sort());
</script>

<Field label="Target">
  <input list={id} required data-focus spellcheck="false" bind:value />
  <datalist {id}>
    {#each targets as target (target)}<option value={target}></option>{/each}
  </datalist>
</Field>
