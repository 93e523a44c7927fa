<script lang="ts">
  import type { JobLink } from '$/bindings/JobLink';
  import Link from '$/design/Link.svelte';
  import { laneName } from '$/evidence/marks';
  import { minute } from '../parts/text';

  let { job }: { job: JobLink } = $props();
</script>

<span title={job.name}>
  <Link url={job.url}>{minute(job.started_at)}</Link>
  <span class="muted">
    {[job.lane && laneName(job.lane), job.runner].filter(Boolean).join(', ')}
  </span>
</span>
