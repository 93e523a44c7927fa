<script lang="ts">
  import PageFrame from '$/design/PageFrame.svelte';
  import Backups from './Backups.svelte';
  import Doctor from './Doctor.svelte';
  import Lapsed from './Lapsed.svelte';
  import Sharing from './Sharing.svelte';
</script>

<PageFrame
  title="Upkeep"
  text="The team’s decisions, backups, and the health of this installation."
>
  <Sharing />
  <Lapsed />
  <Backups />
  <Doctor />
</PageFrame>
