<!-- Leaves a dialog for the page on which to sign in. -->
<script lang="ts">
  import Plug from '@lucide/svelte/icons/plug';
  import Button from '$/design/Button.svelte';
  import type { Answering } from '$/shell/dialogs.svelte';
  import { navigation } from '$/shell/navigation.svelte';

  let { close }: Answering = $props();

  function connect() {
    close();
    navigation.go('settings', 'connections');
  }
</script>

<Button icon={Plug} onclick={connect}>Connect GitHub and Jira</Button>
