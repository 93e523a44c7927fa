<script lang="ts">
  import FileCheck from '@lucide/svelte/icons/file-check';
  import GitPullRequestArrow from '@lucide/svelte/icons/git-pull-request-arrow';
  import Empty from '$/design/Empty.svelte';
  import { count } from '$/design/format';
  import Link from '$/design/Link.svelte';
  import type { Delivery } from './submission.svelte';

  let { delivery }: { delivery: Delivery } = $props();
</script>

{#if delivery.kind === 'pull'}
  {const { number, url, created } = $derived(delivery.pull)}
  <Empty
    icon={GitPullRequestArrow}
    tone="good"
    title="Pull request #{number} {created ? 'is open' : 'was already open'}"
    text={delivery.title}
  >
    <Link {url}><span class="prose">{url}</span></Link>
  </Empty>
{:else}
  <Empty
    icon={FileCheck}
    tone="good"
    title="{count(delivery.preview.files.length, 'file')} written"
    text="The edit is in your work tree, uncommitted. The board follows the branch, so its rows change once the edit lands."
  />
{/if}
