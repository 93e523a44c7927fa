/** What has been decided and has yet to leave: changes to the catalog, and tests to try. */

import type { DisableKey } from '$/bindings/DisableKey';
import { Kept } from '$/project/kept.svelte';
import { project } from '$/project/project.svelte';
import { idOf, type Subject } from '$/triage/item';

export type Intent = 'enable' | 'disable' | 'trial';

export interface Staged extends Subject {
  intent: Intent;
  branch: string;
  reason: string;
}

type Revert = () => void;

const kept = new Kept<Staged[]>('tray', []);

/** Each followed branch has a tray of its own, since each needs its own pull request. */
class Tray {
  staged = $derived(kept.value.filter(({ branch }) => branch === project.branch));
  #intents = $derived(new Map(this.staged.map((staged) => [idOf(staged), staged.intent])));

  /** Where changes went in this sitting. Their rows stay as they are until those land. */
  #sent = $state.raw<ReadonlyMap<string, string>>(new Map());

  size = $derived(this.staged.length);
  changes = $derived(this.staged.filter(({ intent }) => intent !== 'trial'));
  trial: DisableKey[] = $derived(
    this.staged.flatMap(({ intent, branch, catalog, test, target }) =>
      intent === 'trial' && catalog ? { branch, catalog, test, target } : [],
    ),
  );

  intentFor(subject: Subject): Intent | undefined {
    return this.#intents.get(idOf(subject));
  }

  sentTo(subject: Subject): string | undefined {
    return this.#sent.get(placeOf(subject));
  }

  markSent(subjects: Subject[], destination: string) {
    this.remove(subjects);
    this.#sent = new Map([
      ...this.#sent,
      ...subjects.map((subject) => [placeOf(subject), destination] as const),
    ]);
  }

  /** A test has one intent on a target, so this replaces any earlier one. */
  add(staged: Staged[]): Revert {
    const once = [...new Map(staged.map((one) => [idOf(one), one])).values()];
    return replace(project.branch, once, once);
  }

  remove(subjects: Subject[]): Revert {
    return replace(project.branch, subjects, []);
  }
}

const placeOf = (subject: Subject) => `${project.root}\n${project.branch}\n${idOf(subject)}`;

function replace(branch: string | undefined, subjects: Subject[], added: Staged[]): Revert {
  const ids = new Set(subjects.map(idOf));
  const isReplaced = (staged: Staged) => staged.branch === branch && ids.has(idOf(staged));
  const replaced = kept.value.filter(isReplaced);
  kept.value = [...kept.value.filter((staged) => !isReplaced(staged)), ...added];
  return () => replace(branch, subjects, replaced);
}

export const tray = new Tray();
