import type { DisableKey } from '$/bindings/DisableKey';
import { project } from '$/project/project.svelte';
import { dialogs } from '$/shell/dialogs.svelte';
import { idOf, keyOf } from '$/triage/item';
import { triage } from '$/triage/triage.svelte';
import DisablesDialog from './DisablesDialog.svelte';

/** A disable, and what there is to say of it here. */
export type Noted = DisableKey & { note?: string };

/** Triage shows only what is off now, so a list that holds any other gets a dialog. */
export async function showDisables(title: string, disables: Noted[]) {
  const off = new Set(project.board?.disables.map(idOf));
  const present = disables.filter((key) => key.branch === project.branch && off.has(idOf(key)));
  const toTriage =
    (present.length === disables.length && present.length > 0) ||
    (await dialogs.open(DisablesDialog, { title, disables, present: new Set(present) }));
  if (toTriage) triage.show({ kind: 'listed', title, disables: present.map(keyOf) });
}
