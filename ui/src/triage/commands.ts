/** Moving about the table, and arranging it. */

import ArrowDownUp from '@lucide/svelte/icons/arrow-down-up';
import BookmarkPlus from '@lucide/svelte/icons/bookmark-plus';
import Copy from '@lucide/svelte/icons/copy';
import FunnelX from '@lucide/svelte/icons/funnel-x';
import Layers from '@lucide/svelte/icons/layers';
import ListFilter from '@lucide/svelte/icons/list-filter';
import PanelRight from '@lucide/svelte/icons/panel-right';
import { distinct } from '$/collections';
import { copyText } from '$/shell/clipboard';
import type { Command } from '$/shell/commands.svelte';
import { rowsOf, type Group } from './arrange';
import { chooseFilter, chooseGrouping, chooseSort, clearFilters, saveView } from './arranging';
import { stepPlace } from './places';
import { triage } from './triage.svelte';
import { isNarrowed } from './view';

const PAGE = 10;

const { cursor } = triage;

const motion = (section: string, title: string, keys: string[], run: () => unknown): Command => ({
  section,
  title,
  keys,
  run,
  motion: true,
});

const groups = (): Group[] => triage.lines.filter((line) => line.kind === 'group');

function foldCurrentGroup(folded: boolean) {
  const index = triage.lines.findLastIndex(
    (line, index) => index <= cursor.index && line.kind === 'group',
  );
  const group = triage.lines[index];
  if (group?.kind !== 'group') return;
  if (folded) cursor.moveTo(index);
  triage.fold([group], folded);
}

function foldAll() {
  const folded = !groups().every((group) => triage.isFolded(group));
  foldCurrentGroup(folded);
  triage.fold(groups(), folded);
}

export const tableCommands: Command[] = [
  motion('Move', 'Next row', ['j', 'arrowdown'], () => cursor.moveTo(cursor.index + 1)),
  motion('Move', 'Previous row', ['k', 'arrowup'], () => cursor.moveTo(cursor.index - 1)),
  motion('Move', 'Page down', ['pagedown'], () => cursor.moveTo(cursor.index + PAGE)),
  motion('Move', 'Page up', ['pageup'], () => cursor.moveTo(cursor.index - PAGE)),
  motion('Move', 'First row', ['home'], () => cursor.moveTo(0)),
  motion('Move', 'Last row', ['end'], () => cursor.moveTo(Infinity)),
  motion('Move', 'Next queue', [']'], () => stepPlace(1)),
  motion('Move', 'Previous queue', ['['], () => stepPlace(-1)),
  motion('Move', 'Fold the group', ['arrowleft'], () => foldCurrentGroup(true)),
  motion('Move', 'Unfold the group', ['arrowright'], () => foldCurrentGroup(false)),
  motion(
    'Select',
    'The row or group',
    ['space', 'x'],
    () => cursor.line && cursor.toggle(rowsOf(cursor.line)),
  ),
  motion('Select', 'Downwards', ['shift+j', 'shift+arrowdown'], () =>
    cursor.extendTo(cursor.index + 1),
  ),
  motion('Select', 'Upwards', ['shift+k', 'shift+arrowup'], () =>
    cursor.extendTo(cursor.index - 1),
  ),
  motion('Select', 'Everything shown', ['ctrl+a'], () => cursor.select(triage.rows, true)),
  {
    ...motion('Select', 'Nothing', ['escape'], () => cursor.clearSelection()),
    enabled: () => cursor.selected.length > 0,
  },
  {
    title: 'Copy the test names',
    section: 'Select',
    icon: Copy,
    keys: ['y'],
    enabled: () => triage.chosen.length > 0,
    run: () => copyText(distinct(triage.chosen.map((item) => item.test)).join('\n')),
  },
  { title: 'Filter…', section: 'View', icon: ListFilter, keys: ['f'], run: chooseFilter },
  {
    title: 'Clear the filters',
    section: 'View',
    icon: FunnelX,
    keys: ['escape'],
    enabled: () => isNarrowed(triage.view),
    run: clearFilters,
  },
  { title: 'Group by…', section: 'View', icon: Layers, keys: ['b'], run: chooseGrouping },
  {
    title: 'Fold or unfold all groups',
    section: 'View',
    icon: Layers,
    keys: ['z'],
    enabled: () => triage.view.grouping !== null,
    run: foldAll,
  },
  { title: 'Sort by…', section: 'View', icon: ArrowDownUp, keys: ['o'], run: chooseSort },
  {
    title: 'Save this view…',
    section: 'View',
    icon: BookmarkPlus,
    keys: ['ctrl+s'],
    run: saveView,
  },
  {
    title: 'Show or hide the evidence',
    section: 'View',
    icon: PanelRight,
    keys: ['v'],
    run: () => (triage.showsEvidence = !triage.showsEvidence),
  },
];
