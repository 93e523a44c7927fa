<script lang="ts">
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
</script>

<span><LoaderCircle /></span>

<style>
  span {
    display: inline-flex;
    flex: none;
    color: var(--accent);
    animation: turn 1s steps(12) infinite;
  }
  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }
  @media (prefers-reduced-motion) {
    span {
      animation: none;
    }
  }
</style>
