<!-- A test's name, which opens all that is known about it. -->
<script lang="ts">
  import Name from '$/design/Name.svelte';
  import { dialogs } from '$/shell/dialogs.svelte';
  import Jump from './Jump.svelte';
  import TestDialog from './TestDialog.svelte';

  let { test }: { test: string } = $props();
</script>

<Jump onclick={() => dialogs.open(TestDialog, { test })}><Name text={test} /></Jump>
