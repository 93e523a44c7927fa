import type { Action } from '$/bindings/Action';
import type { Board } from '$/bindings/Board';
import type { Decision } from '$/bindings/Decision';
import type { DisableKey } from '$/bindings/DisableKey';
import type { DisableOffer } from '$/bindings/DisableOffer';
import type { DisableRow } from '$/bindings/DisableRow';
import type { Grid } from '$/bindings/Grid';
import type { Overruling } from '$/bindings/Overruling';
import type { ProofDetail } from '$/bindings/ProofDetail';
import type { RunningStanding } from '$/bindings/RunningStanding';
import type { RunningTest } from '$/bindings/RunningTest';
import type { TestDetail } from '$/bindings/TestDetail';
import type { TestRow } from '$/bindings/TestRow';
import type { WatchRow } from '$/bindings/WatchRow';
import { rowsFrom, type Columns } from './columns';
import { call } from './transport';

/** With the revision that the database had just before. */
export async function loadBoard(
  branch: string | null,
): Promise<{ board: Board; revision: number }> {
  type Packed = { board: Board; disables: Columns<DisableRow>; revision: number };
  const { board, disables, revision } = await call<Packed>('load_board', { branch });
  return { board: { ...board, disables: rowsFrom(disables) }, revision };
}

export const ailingTests = () => call<TestRow[]>('ailing_tests');
export const watchedTests = (branch: string | null) =>
  call<WatchRow[]>('watched_tests', { branch });
export const runningStandings = (branch: string | null) =>
  call<RunningStanding[]>('running_standings', { branch });
export const searchTickets = (text: string) => call<string[]>('search_ticket_keys', { text });

export const testDetail = (test: string, branch?: string) =>
  call<TestDetail>('test_detail', { test, branch });
export const testGrid = (test: string) => call<Grid>('test_grid', { test });
export const explainProof = (disables: DisableKey[]) =>
  call<ProofDetail[]>('explain_proof', { disables });
export const disableOffer = (test: string) => call<DisableOffer | null>('disable_offer', { test });

export const decide = (disables: DisableKey[], action: Action, reason: string) =>
  call<Decision[]>('decide', { disables, action, reason });
export const decideOnRunning = (tests: RunningTest[], action: Action, reason: string) =>
  call<Decision[]>('decide_on_running', { tests, action, reason });
export const undoDecisions = (ids: string[]) => call<Decision[]>('undo_decisions', { ids });
export const overrule = (overruling: Overruling) => call<number>('overrule', { overruling });
