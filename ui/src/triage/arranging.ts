/** The questions that change how the table is filtered, grouped and sorted. */

import { number } from '$/design/format';
import { Kept } from '$/project/kept.svelte';
import { ask, pick } from '$/shell/ask';
import { undo } from '$/shell/undo.svelte';
import { tally } from './filter';
import { triage } from './triage.svelte';
import {
  COLUMNS,
  FACETS,
  GROUPINGS,
  type Column,
  type FacetId,
  type GroupingId,
  type View,
} from './view';

export interface SavedView {
  name: string;
  view: View;
}

export const savedViews = new Kept<SavedView[]>('views', []);

export async function chooseFilter() {
  const facets = Object.keys(FACETS) as FacetId[];
  const choices = facets.map((value) => ({ value, title: FACETS[value].title }));
  const facet = await pick({ title: 'Filter by…', choices });
  if (facet) await chooseValue(facet);
}

/** Adds a value to a facet's filter, or takes it out if it is there. */
export async function chooseValue(facet: FacetId) {
  const chosen = triage.view.filters[facet] ?? [];
  const counts = new Map([
    ...chosen.map((value) => [value, 0] as const),
    ...tally(triage.placed, facet),
  ]);
  const value = await pick({
    title: `${FACETS[facet].title} is…`,
    choices: [...counts].map(([value, count]) => ({
      value,
      title: value,
      detail: number(count),
      checked: chosen.includes(value),
    })),
  });
  if (value === undefined) return;
  setFilter(
    facet,
    chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value],
  );
}

export function setFilter(facet: FacetId, values: string[]) {
  triage.change({ filters: { ...triage.view.filters, [facet]: values } });
}

export const clearFilters = () => triage.change({ text: '', filters: {} });

export async function chooseGrouping() {
  const groupings = [...(Object.keys(GROUPINGS) as GroupingId[]), null];
  const grouping = await pick({
    title: 'Group by…',
    choices: groupings.map((value) => ({
      value,
      title: value ? GROUPINGS[value].title : 'Nothing',
      checked: value === triage.view.grouping,
    })),
  });
  if (grouping !== undefined) triage.change({ grouping });
}

export async function chooseSort() {
  const column = await pick({
    title: 'Sort by…',
    choices: (Object.keys(COLUMNS) as Column[]).map((value) => ({
      value,
      title: COLUMNS[value],
      checked: value === triage.view.sort.column,
    })),
  });
  if (column) sortBy(column);
}

/** Asked again, it reverses the order. */
export function sortBy(column: Column) {
  const { sort } = triage.view;
  const descending =
    column === sort.column ? !sort.descending : column === 'age' || column === 'history';
  triage.change({ sort: { column, descending } });
}

export async function saveView() {
  const name = await ask({
    title: 'Save this view',
    subtitle: 'Its queue, filters, grouping and order join the sidebar.',
    label: 'Name',
    verb: 'Save',
  });
  if (name) replaceViews(name, [{ name, view: triage.view }], `Saved the view “${name}”`);
}

export const deleteView = (name: string) => replaceViews(name, [], `Deleted the view “${name}”`);

function replaceViews(name: string, views: SavedView[], news: string) {
  const before = savedViews.value;
  savedViews.value = [...before.filter((saved) => saved.name !== name), ...views];
  undo.offer(news, () => (savedViews.value = before));
}
