<script lang="ts">
  import type { Tone } from './look';

  interface Props {
    /** From 0 to 1. */
    value: number;
    label: string;
    tone?: Tone;
  }

  let { value, label, tone = 'accent' }: Props = $props();
</script>

<div role="progressbar" aria-label={label} aria-valuenow={Math.floor(value * 100)} data-tone={tone}>
  <span style:width="{value * 100}%"></span>
</div>

<style>
  div {
    min-width: 4rem;
    height: 0.3125rem;
    overflow: hidden;
    border-radius: var(--radius);
    background: var(--line);
  }
  span {
    display: block;
    height: 100%;
    border-radius: inherit;
    background: var(--tone);
  }
</style>
