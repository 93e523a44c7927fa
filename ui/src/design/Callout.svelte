<script lang="ts">
  import Info from '@lucide/svelte/icons/info';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import OctagonX from '@lucide/svelte/icons/octagon-x';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Snippet } from 'svelte';

  const ICONS = { info: Info, good: CircleCheck, warn: TriangleAlert, bad: OctagonX };

  interface Props {
    tone: keyof typeof ICONS;
    children: Snippet;
    action?: Snippet;
  }

  let { tone, children, action }: Props = $props();
  const Glyph = $derived(ICONS[tone]);
</script>

<div class="callout" data-tone={tone} role={tone === 'bad' ? 'alert' : 'note'}>
  <span class="toned"><Glyph /></span>
  <div class="grow">{@render children()}</div>
  {@render action?.()}
</div>

<style>
  .callout {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    padding: var(--space-2) var(--space-3);
    border-radius: var(--radius);
    background: var(--wash);
    overflow-wrap: anywhere;
  }
  span {
    display: flex;
    align-self: start;
    margin-top: 0.15em;
  }
  .grow {
    align-self: start;
  }
</style>
