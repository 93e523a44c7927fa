<script lang="ts">
  import GitPullRequestArrow from '@lucide/svelte/icons/git-pull-request-arrow';
  import Button from '$/design/Button.svelte';
  import { number } from '$/design/format';
  import { showTray } from './commands';
  import { tray } from './tray.svelte';
</script>

<Button
  kind={tray.size > 0 ? 'primary' : 'plain'}
  icon={GitPullRequestArrow}
  keys="ctrl+enter"
  onclick={showTray}
>
  {tray.size > 0 ? `Review ${number(tray.size)} in the tray` : 'Tray'}
</Button>
