<script lang="ts">
  import Tabs from '../parts/Tabs.svelte';
  import History from './History.svelte';
  import Trends from './Trends.svelte';

  const TABS = {
    trends: { title: 'Trends', view: Trends, flush: true },
    history: { title: 'History', view: History },
  };
</script>

<Tabs title="Overview" tabs={TABS} />
