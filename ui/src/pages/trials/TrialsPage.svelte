<script lang="ts">
  import TrayButton from '$/tray/TrayButton.svelte';
  import Tabs from '../parts/Tabs.svelte';
  import Local from './Local.svelte';
  import Proofs from './Proofs.svelte';
  import Watch from './Watch.svelte';

  const TABS = {
    local: { title: 'On this machine', view: Local, flush: true },
    proof: { title: 'Proof', view: Proofs },
    watch: { title: 'Watch', view: Watch },
  };
</script>

<Tabs title="Trials" tabs={TABS}>
  {#snippet actions()}<TrayButton />{/snippet}
</Tabs>
