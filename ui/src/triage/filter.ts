/** Which items a view lets through. */

import { idOf, isDisable, type Item } from './item';
import { FACETS, type FacetId, type Place, type View } from './view';

export function inPlace(items: Item[], place: Place): Item[] {
  if (place.kind === 'all') return items.filter(isDisable);
  if (place.kind === 'queue') return items.filter((item) => item.queue === place.queue);
  const [disables, tests] = [new Set(place.disables?.map(idOf)), new Set(place.tests)];
  return items.filter((item) => tests.has(item.test) || disables.has(idOf(item)));
}

/** `tickets` are those whose own text or comments hold the view's text. */
export function matcher(view: View, tickets: ReadonlySet<string>): (item: Item) => boolean {
  const words = view.text.toLowerCase().match(/\S+/g) ?? [];
  const filters = Object.entries(view.filters).filter(([, wanted]) => wanted.length > 0);
  const hasValues = (item: Item) =>
    filters.every(([facet, wanted]) =>
      FACETS[facet as FacetId].values(item).some((value) => wanted.includes(value)),
    );
  const hasWords = (item: Item) => words.every((word) => textOf(item).includes(word));
  const hasTicket = (item: Item) =>
    tickets.size > 0 && item.tickets.some(({ key }) => tickets.has(key));
  return (item) => hasValues(item) && (hasWords(item) || hasTicket(item));
}

/** Does the slow part of a first search before its first key is pressed. */
export const prepareSearch = (items: Item[]) => items.forEach(textOf);

/** Each value of a facet among these items, with how many have it, the commonest first. */
export function tally(items: Item[], facet: FacetId): [string, number][] {
  const counts = new Map<string, number>();
  for (const value of items.flatMap((item) => [...new Set(FACETS[facet].values(item))])) {
    counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]);
}

const texts = new WeakMap<Item, string>();

function textOf(item: Item): string {
  let text = texts.get(item);
  if (text === undefined) {
    const { test, target, reason, note, file, signature, owner, since, tickets } = item;
    const parts = [test, target, reason, note, file, signature, owner?.name, since?.subject];
    text = [...parts, ...tickets.map(({ key }) => key)].join('\n').toLowerCase();
    texts.set(item, text);
  }
  return text;
}
