<script lang="ts">
  import { initials } from './format';

  const TONES = ['accent', 'good', 'warn', 'info'];

  let { name }: { name: string } = $props();

  const sum = $derived([...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0));
</script>

<span role="img" aria-label={name} title={name} data-tone={TONES[sum % TONES.length]}>
  {initials(name)}
</span>

<style>
  span {
    display: inline-grid;
    flex: none;
    place-items: center;
    width: 1.25rem;
    height: 1.25rem;
    border-radius: 50%;
    background: var(--wash);
    color: var(--tone);
    font-size: 0.5625rem;
    font-weight: 650;
  }
</style>
