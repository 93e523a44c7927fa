<!-- Why the table is empty: still loading, failed, filtered away, or truly nothing to do. -->
<script lang="ts">
  import CirclePause from '@lucide/svelte/icons/circle-pause';
  import FileQuestionMark from '@lucide/svelte/icons/file-question-mark';
  import OctagonX from '@lucide/svelte/icons/octagon-x';
  import SearchX from '@lucide/svelte/icons/search-x';
  import Button from '$/design/Button.svelte';
  import Empty from '$/design/Empty.svelte';
  import { count, sentence } from '$/design/format';
  import Skeleton from '$/design/Skeleton.svelte';
  import { project } from '$/project/project.svelte';
  import { chooseProject } from '$/welcome/opening';
  import { clearFilters } from './arranging';
  import { RUNNING_QUEUES } from './looks';
  import { lookOf, stepPlace } from './places';
  import { triage } from './triage.svelte';

  const { place } = $derived(triage.view);
  const look = $derived(lookOf(place));
  const problem = $derived(
    project.problem ?? (project.items.length === 0 ? project.reading.problem : undefined),
  );
  const loading = $derived(
    !project.board ||
      project.git === 'unread' ||
      (project.git === 'interrupted' && project.reading.running),
  );
  const needsResults = $derived(place.kind === 'queue' && place.queue in RUNNING_QUEUES);
</script>

{#if project.items.length === 0 && !problem && loading}
  <Skeleton lines={12} />
{:else if problem}
  <Empty
    icon={OctagonX}
    tone="bad"
    title="This project could not be read"
    text={[sentence(problem.message), problem.hint].join('\n')}
  >
    <Button onclick={() => project.readGit()}>Try again</Button>
    <Button onclick={chooseProject}>Open another project</Button>
  </Empty>
{:else if project.items.length === 0 && project.git === 'interrupted'}
  <Empty
    icon={CirclePause}
    title="The catalog has not been read"
    text="Reading its history was cancelled."
  >
    <Button onclick={() => project.readGit()}>Read it now</Button>
  </Empty>
{:else if project.board?.project.catalogs.length === 0}
  <Empty
    icon={FileQuestionMark}
    tone="warn"
    title="No catalog was found"
    text="No file on {project.branch} is one that Unskip knows to turn tests off."
  >
    <Button onclick={chooseProject}>Open another project</Button>
  </Empty>
{:else if triage.placed.length > 0}
  <Empty
    icon={SearchX}
    title="Nothing matches"
    text="The search and filters hide {count(triage.placed.length, 'result')} here."
  >
    <Button keys="escape" onclick={clearFilters}>Clear them</Button>
  </Empty>
{:else}
  <Empty
    icon={look.icon}
    tone={look.tone}
    title="Nothing in {look.title}"
    text={needsResults
      ? 'This queue fills from the results that have been synced or imported. A test with none is unknown, not healthy.'
      : 'No disable is here at present.'}
  >
    <Button keys="]" onclick={() => stepPlace(1)}>Next queue</Button>
  </Empty>
{/if}
