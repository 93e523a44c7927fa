/** Changes to the catalog, and trials. They wait in the tray, and leave it together. */

import { disableOffer } from '$/backend/board';
import type { DisableRow } from '$/bindings/DisableRow';
import { distinct } from '$/collections';
import { project } from '$/project/project.svelte';
import { ask, pick } from '$/shell/ask';
import { dialogs } from '$/shell/dialogs.svelte';
import { undo } from '$/shell/undo.svelte';
import { STAGED } from '$/tray/looks';
import { tray, type Intent } from '$/tray/tray.svelte';
import { type Item, type Subject } from '$/triage/item';
import { triage } from '$/triage/triage.svelte';
import { nameOf } from './decide';
import TargetsDialog from './TargetsDialog.svelte';

export const reenable = (disables: DisableRow[]) =>
  stageOnChosenTargets('enable', 'Re-enable', disables);
export const trial = (disables: DisableRow[]) => stageOnChosenTargets('trial', 'Try', disables);

export async function disable(items: Item[]) {
  const chosen = await chooseTargets('Disable', items);
  if (!chosen) return;
  const offers = await Promise.all(distinct(chosen.map(({ test }) => test)).map(offerFor(chosen)));
  const subjects = offers.flatMap(({ subjects }) => subjects);
  const evidence = offers.length === 1 ? offers[0]?.reason : undefined;
  const reason = await askReason(subjects, evidence && `${evidence} `);
  if (reason) stage('disable', subjects, reason);
}

/** For a test that is in no queue, such as one whose results never reach Unskip. */
export async function stageOtherDisable() {
  const among = (title: string, names: string[]) =>
    pick({
      title,
      choices: distinct(names).map((value) => ({ value, title: value })),
      typed: (value) => ({ value, title: value }),
    });
  const test = await among(
    'Disable which test?',
    project.items.map(({ test }) => test),
  );
  const target =
    test &&
    (await among(
      'On which target?',
      project.items.map(({ target }) => target),
    ));
  const reason = test && target && (await askReason([{ test, target }]));
  if (test && target && reason) stage('disable', [{ test, target }], reason);
}

/** The engine names the catalog's case, which for a template is not the instance that failed. */
const offerFor = (items: Item[]) => async (test: string) => {
  const offer = await disableOffer(test);
  const subjects = items
    .filter((item) => item.test === test)
    .map(({ target }) => ({ test: offer?.test ?? test, target }));
  return { subjects, reason: offer?.reason };
};

const askReason = (items: Subject[], initial?: string) =>
  ask({
    title: 'Disable',
    subtitle: nameOf(items),
    label: 'Reason',
    initial,
    hint: 'It is written into the catalog. Name the ticket that tracks the failure.',
    verb: 'Add to the tray',
  });

export function unstage(items: Subject[]) {
  undo.offer(`Out of the tray: ${nameOf(items)}`, tray.remove(items));
}

async function stageOnChosenTargets(intent: Intent, verb: string, items: Item[]) {
  const chosen = await chooseTargets(verb, items);
  if (chosen) stage(intent, chosen);
}

async function chooseTargets(verb: string, items: Item[]): Promise<Item[] | undefined> {
  if (distinct(items.map(({ target }) => target)).length === 1) return items;
  return dialogs.open(TargetsDialog, { verb, items });
}

function stage(intent: Intent, items: Subject[], reason = '') {
  const branch = project.branch ?? '';
  const revert = tray.add(
    items.map(({ catalog, test, target }) => ({ intent, branch, catalog, test, target, reason })),
  );
  undo.offer(`${STAGED[intent].title}: ${nameOf(items)}`, revert);
  triage.cursor.advance();
}
