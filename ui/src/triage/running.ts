/** Running tests, in the shape of the table's items. */

import { ailingTests, runningStandings, watchedTests } from '$/backend/board';
import type { Mark } from '$/bindings/Mark';
import type { Outcome } from '$/bindings/Outcome';
import type { TestRow } from '$/bindings/TestRow';
import type { WatchRow } from '$/bindings/WatchRow';
import type { WatchState } from '$/bindings/WatchState';
import { groupBy } from '$/collections';
import { mostFailing, mostPressing } from './arrange';
import { idOf, type Item, type RunningQueue } from './item';

const OUTCOME_OF_MARK: Record<Mark, Outcome> = {
  pass: 'pass',
  fail: 'fail',
  mixed: 'fail',
  set_aside: 'not_run',
};

const PLACE_OF_WATCH: Record<WatchState, Pick<Item, 'queue' | 'next_step'>> = {
  'disable-again': { queue: 'relapsed', next_step: 'disable' },
  relapsed: { queue: 'relapsed', next_step: 'investigate' },
  missing: { queue: 'relapsed', next_step: 'investigate' },
  watching: { queue: 'watched', next_step: 'wait' },
  'cannot-see': { queue: 'watched', next_step: 'lab-trial' },
  held: { queue: 'watched', next_step: 'none' },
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

/** A test that is both watched and ailing on a target is listed once, in the more pressing queue. */
export async function loadRunning(branch: string | null): Promise<Item[]> {
  const [ailing, watched, standings] = await Promise.all([
    ailingTests(),
    watchedTests(branch),
    runningStandings(branch),
  ]);
  const decided = new Map(standings.map((standing) => [idOf(standing), standing]));
  const items = [
    ...ailing.filter((row) => !row.disabled).map(fromState),
    ...watched.map(fromWatch),
  ];
  return [...groupBy(items, idOf)].map(([id, same]) => ({
    ...mostPressing(same),
    ...decided.get(id),
    recent: mostFailing(same).recent,
  }));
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

function fromWatch({ test, target, state, why, relapses, disable_reason }: WatchRow): Item {
  const signature = relapses.at(-1)?.signature ?? null;
  return {
    ...NO_ENTRY,
    ...PLACE_OF_WATCH[state],
    test,
    target,
    why,
    recent: [],
    signature,
    disable_reason,
  };
}
