import CirclePause from '@lucide/svelte/icons/circle-pause';
import FlaskConical from '@lucide/svelte/icons/flask-conical';
import Play from '@lucide/svelte/icons/play';
import type { Look } from '$/design/look';
import type { Intent } from './tray.svelte';

export const STAGED: Record<Intent, Look> = {
  enable: { title: 'To re-enable', icon: Play, tone: 'good' },
  disable: { title: 'To disable', icon: CirclePause, tone: 'bad' },
  trial: { title: 'To try', icon: FlaskConical, tone: 'info' },
};
