<script lang="ts">
  import Keys from '$/design/Keys.svelte';
  import Logo from '$/design/Logo.svelte';
  import { commands } from '$/shell/commands.svelte';
  import TaskProgress from '$/shell/TaskProgress.svelte';
  import { opening, WAYS } from './opening';
  import Recent from './Recent.svelte';

  commands.offer(() =>
    WAYS.map((way) => ({
      ...way,
      section: 'Project',
      keys: [way.key],
      enabled: () => !opening.running,
    })),
  );
</script>

<main>
  <div class="sheet">
    <div class="stack lead">
      <Logo size={56} />
      <h1>Get disabled tests running again</h1>
      <p class="muted">
        For every test that is off, Unskip shows since when, why, what became of its ticket and
        whether it passes now. Then it takes the next step.
      </p>
    </div>
    {#if !opening.running}
      <div class="ways">
        {#each WAYS as way (way.key)}
          <button class="stack" onclick={way.run}>
            <span class="row top">
              <span class="icon"><way.icon /></span><Keys keys={way.key} />
            </span>
            <strong>{way.title}</strong>
            <span class="muted small">{way.text}</span>
          </button>
        {/each}
      </div>
    {/if}
    <div class={[opening.running && 'progress']}><TaskProgress task={opening} /></div>
    {#if !opening.running}<Recent />{/if}
  </div>
</main>

<style>
  main {
    display: grid;
    height: 100%;
    padding: var(--space-5);
    overflow: auto;
    background: radial-gradient(60rem 26rem at 50% -6rem, var(--accent-wash), transparent);
  }
  .sheet {
    display: flex;
    flex-direction: column;
    gap: var(--space-3);
    width: 42rem;
    margin: 9vh auto auto;
  }
  .lead {
    align-items: center;
    margin-bottom: var(--space-4);
    text-align: center;
  }
  h1 {
    margin-top: var(--space-2);
    font-size: var(--text-2xl);
    letter-spacing: -0.025em;
  }
  .lead p {
    max-width: 32rem;
    font-size: var(--text-lg);
  }
  .ways {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: var(--space-3);
  }
  button {
    align-items: stretch;
    gap: 2px;
    padding: var(--space-4);
    border: var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
  }
  button:hover {
    border-color: var(--accent-solid);
  }
  .top {
    align-items: start;
    justify-content: space-between;
    margin-bottom: var(--space-3);
  }
  .icon {
    display: flex;
    padding: var(--space-2);
    border-radius: var(--radius);
    background: var(--accent-wash);
    color: var(--accent);
    font-size: var(--text-lg);
  }
  .progress {
    align-self: center;
  }
</style>
