<script lang="ts">
  import { number } from '$/design/format';
  import type { Icon, Tone } from '$/design/look';

  interface Props {
    title: string;
    icon: Icon;
    tone?: Tone;
    count?: number;
    current: boolean;
    onclick: () => void;
  }

  let { title, icon: Glyph, tone = 'neutral', count, current, onclick }: Props = $props();
</script>

<!-- A click leaves the focus where it was, so that the space bar still selects rows. -->
<button
  class={['row', count === 0 && 'muted']}
  aria-current={current ? 'page' : undefined}
  {onclick}
  {@attach (button) => {
    if (current) button.scrollIntoView({ block: 'nearest' });
  }}
  onmousedown={(event) => event.preventDefault()}
>
  <span class="icon toned" data-tone={count === 0 ? 'neutral' : tone}><Glyph /></span>
  <span class="title grow">{title}</span>
  {#if count}<span class="muted small number">{number(count)}</span>{/if}
</button>

<style>
  button {
    width: 100%;
    min-height: 1.625rem;
    padding: 0.1875rem var(--space-2);
    line-height: 1.25;
    border-radius: var(--radius);
  }
  button:hover {
    background: var(--hover);
  }
  button[aria-current] {
    background: var(--raised);
    box-shadow: 0 0 0 1px var(--line);
    color: var(--text);
    font-weight: 560;
  }
  .title {
    overflow-wrap: anywhere;
  }
  .icon {
    display: flex;
  }
</style>
