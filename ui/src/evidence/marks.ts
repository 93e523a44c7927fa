import Check from '@lucide/svelte/icons/check';
import CircleSlash from '@lucide/svelte/icons/circle-slash';
import Minus from '@lucide/svelte/icons/minus';
import Slash from '@lucide/svelte/icons/slash';
import X from '@lucide/svelte/icons/x';
import type { Lane } from '$/bindings/Lane';
import type { Mark } from '$/bindings/Mark';
import type { Look } from '$/design/look';

export const MARKS: Record<Mark | 'none', Look> = {
  pass: { title: 'Passed', icon: Check, tone: 'good' },
  fail: { title: 'Failed', icon: X, tone: 'bad' },
  mixed: { title: 'Failed and passed', icon: Slash, tone: 'warn' },
  set_aside: { title: 'Set aside', icon: CircleSlash, tone: 'neutral' },
  none: { title: 'Did not run', icon: Minus, tone: 'neutral' },
};

export const laneName = ({ target, family, backend }: Lane): string =>
  [target, family, backend].filter(Boolean).join(' ');
