<!-- Shows a resource's value, or that it is on its way, or why it is not. -->
<script lang="ts" generics="T">
  import type { Snippet } from 'svelte';
  import type { Resource } from '$/project/resource.svelte';
  import ProblemNote from './ProblemNote.svelte';
  import Skeleton from './Skeleton.svelte';

  let {
    resource,
    children,
  }: { resource: Resource<T>; children: Snippet<[Exclude<T, undefined>]> } = $props();
</script>

{#if resource.problem}
  <ProblemNote problem={resource.problem} />
{:else if resource.value === undefined}
  <Skeleton />
{:else}
  {@render children(resource.value as Exclude<T, undefined>)}
{/if}
