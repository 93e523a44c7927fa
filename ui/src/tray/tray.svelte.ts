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

  /** A test has one intent on a target, so this replaces any earlier one. */
  add(staged: Staged[]): Revert {
    const once = [...new Map(staged.map((one) => [idOf(one), one])).values()];
    return replace(project.branch, once, once);
  }

  remove(subjects: Subject[]): Revert {
    return replace(project.branch, subjects, []);
  }
}

function replace(branch: string | undefined, subjects: Subject[], added: Staged[]): Revert {
  const ids = new Set(subjects.map(idOf));
  const isReplaced = (staged: Staged) => staged.branch === branch && ids.has(idOf(staged));
  const replaced = kept.value.filter(isReplaced);
  kept.value = [...kept.value.filter((staged) => !isReplaced(staged)), ...added];
  return () => replace(branch, subjects, replaced);
}

export const tray = new Tray();
