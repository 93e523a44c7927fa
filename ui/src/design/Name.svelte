<!-- A long identifier, which wraps at its joints. -->
<script lang="ts">
  let { text }: { text: string } = $props();
</script>

{#each text.split(/(?<=[_./])/) as part, index (index)}{part}<wbr />{/each}
