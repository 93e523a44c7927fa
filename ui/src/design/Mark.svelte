<!-- A status as its icon, named for those who hover or listen. -->
<script lang="ts">
  import type { Look } from './look';

  let { look }: { look: Look } = $props();
</script>

<span class="toned" data-tone={look.tone} role="img" aria-label={look.title} title={look.title}>
  <look.icon />
</span>

<style>
  span {
    display: inline-flex;
    flex: none;
  }
</style>
