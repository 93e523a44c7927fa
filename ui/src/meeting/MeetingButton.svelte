<script lang="ts">
  import NotebookPen from '@lucide/svelte/icons/notebook-pen';
  import Presentation from '@lucide/svelte/icons/presentation';
  import Button from '$/design/Button.svelte';
  import { toggleMeeting } from './commands';
  import { meeting } from './meeting.svelte';
</script>

<Button icon={meeting.agenda ? NotebookPen : Presentation} keys="m" onclick={toggleMeeting}>
  {meeting.agenda ? 'Minutes' : 'Start a meeting'}
</Button>
