<script lang="ts">
  import Chip from '$/design/Chip.svelte';
  import type { Look } from '$/design/look';

  let { look }: { look: Look } = $props();
</script>

<Chip tone={look.tone} icon={look.icon}>{look.title}</Chip>
