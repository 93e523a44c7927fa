/** Running tests, in the shape of the table's items. */

import { ailingTests } from '$/backend/board';
import type { Mark } from '$/bindings/Mark';
import type { Outcome } from '$/bindings/Outcome';
import type { TestRow } from '$/bindings/TestRow';
import type { Item, RunningQueue } from './item';

const OUTCOME_OF_MARK: Record<Mark, Outcome> = {
  pass: 'pass',
  fail: 'fail',
  mixed: 'fail',
  set_aside: 'not_run',
};

const NO_ENTRY = {
  tickets: [],
  owner: null,
  tags: [],
  group: null,
  flags: [],
  reason: '',
  note: null,
};

export async function loadRunning(): Promise<Item[]> {
  return (await ailingTests()).filter((row) => !row.disabled).map(fromState);
}

function fromState({ test, target, state, why, strip, signature }: TestRow): Item {
  const recent = strip.map((mark) => OUTCOME_OF_MARK[mark]);
  return {
    ...NO_ENTRY,
    test,
    target,
    why,
    recent,
    signature,
    queue: state as RunningQueue,
    next_step: 'disable',
  };
}
