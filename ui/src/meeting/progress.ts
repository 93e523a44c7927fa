/** How far the meeting has come through its agenda. */

import { project } from '$/project/project.svelte';
import { tray } from '$/tray/tray.svelte';
import { inPlace } from '$/triage/filter';
import type { Item, QueueId } from '$/triage/item';
import type { Place } from '$/triage/view';
import { meeting } from './meeting.svelte';

const AT_REST: QueueId[] = ['in-trial', 'waiting', 'snoozed', 'by-design', 'watched'];

const needsDecision = (item: Item): boolean =>
  !AT_REST.includes(item.queue) &&
  item.owner?.source !== 'decision' &&
  !tray.intentFor(item) &&
  !tray.sentTo(item);

/** For a section of the agenda, how many of its items nobody has moved on or taken yet. */
export function leftToDecide(place: Place): number | undefined {
  const section = meeting.places.find((it) => it === place);
  if (!section) return undefined;
  const hasStayed = (item: Item) => !section.queue || item.queue === section.queue;
  return inPlace(project.items, section).filter(hasStayed).filter(needsDecision).length;
}
