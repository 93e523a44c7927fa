//! The state of each test that has results.

use std::{cmp::Reverse, collections::HashMap};

use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{Lane, State, Target, TestName, Time};
use unskip_store::{
    Store,
    results::{LaneRecord, TestId},
};
use unskip_triage::states::{Break, Lull, MachineBias, Mark, Rate};

use super::disabled::Disables;
use crate::{
    Project, Result,
    sources::{
        history,
        summaries::{self, Summary, read_settled, settle_if_behind},
    },
};

/// An empty list lets everything through.
#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(default)]
pub struct TestFilter {
    pub states: Vec<State>,
    pub targets: Vec<Target>,
    /// Part of the name, in either letter case.
    pub text: Option<String>,
    /// Only those whose lanes have gone on without them, or only the others.
    #[ts(optional)]
    pub stopped: Option<bool>,
}

/// One test on one lane. Scripts depend on the first six names.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct TestRow {
    pub test: TestName,
    pub target: Target,
    pub state: State,
    /// The jobs in its window, less those set aside.
    pub runs: u32,
    pub failures: u32,
    pub why: String,
    pub lane: Lane,
    /// Its passes and failures in those jobs, with every repeat and retry.
    pub attempts: u32,
    pub failed_attempts: u32,
    /// By attempt.
    pub rate: Option<Rate>,
    /// It is called flaky although it never passed and failed on the same code.
    pub inferred: bool,
    pub set_aside: u32,
    /// Its latest jobs, oldest first.
    pub strip: Vec<Mark>,
    pub last_run: Option<Time>,
    /// Its lane has gone on without it, so its state is unknown.
    pub stopped: bool,
    /// Why its latest job did not run it: what the machine lacked, or the test's own words.
    pub cause: Option<String>,
    /// Of its latest failure.
    pub signature: Option<String>,
    /// The break that is going on, with its commit range.
    pub regression: Option<Break>,
    /// The same, or the last one that has ended if it now fails in another way.
    #[serde(skip)]
    pub(crate) last_break: Option<Break>,
    pub follows: Option<MachineBias>,
    /// The catalog turns it off on this target.
    pub disabled: bool,
    /// CI has run it since, all the same.
    pub still_running: bool,
}

/// A row for each test and target, from the target's worst lane. The most pressing come first.
pub fn tests(project: &Project, filter: &TestFilter) -> Result<Vec<TestRow>> {
    worst_tests(project, filter, usize::MAX)
}

/// The first `limit` rows of [`tests`]. Milder states than theirs are not read.
pub fn worst_tests(project: &Project, filter: &TestFilter, limit: usize) -> Result<Vec<TestRow>> {
    read_settled(project, || rows_by_target(project, filter, limit))
}

fn rows_by_target(project: &Project, filter: &TestFilter, limit: usize) -> Result<Vec<TestRow>> {
    let mut names = project.store.reported_tests()?;
    if let Some(text) = filter.text.as_deref().map(str::to_lowercase) {
        names.retain(|_, name| name.to_lowercase().contains(&text));
    }
    let named: RoaringBitmap = names.keys().collect();
    let mut lanes = project.store.result_lanes()?;
    lanes.retain(|it| filter.targets.is_empty() || filter.targets.contains(&it.lane.target));
    let targets = lanes.chunk_by(|one, other| one.lane.target == other.lane.target);
    let mut unread: Vec<_> = targets.map(|lanes| (lanes, named.clone())).collect();

    let disables = history::disables(project, &project.branch)?;
    let disables = Disables::new(project, &disables)?;
    let in_filter = |state| filter.states.is_empty() || filter.states.contains(&state);
    let is_wanted = |summary: &Summary| {
        in_filter(summary.state) && filter.stopped.is_none_or(|it| it == has_stopped(summary))
    };
    // The catalog turns some that are stored as always skipped into unknown ones.
    let may_be_wanted = |state: &State| {
        in_filter(*state) || (*state == State::AlwaysSkipped && in_filter(State::Unknown))
    };
    let mut found = Vec::<(TestName, &LaneRecord, Summary)>::new();
    for state in State::ALL.iter().copied().filter(may_be_wanted) {
        for (lanes, unread) in &mut unread {
            let tests = in_state(&project.store, lanes, state)? & &*unread;
            let worst = worst_lanes(&project.store, lanes, &tests, &disables)?;
            let wanted = worst.filter(|(_, summary)| is_wanted(summary));
            found.extend(wanted.map(|(lane, it)| (names[&it.test].clone(), lane, it)));
            *unread -= tests;
        }
        let is_placed = |summary: &Summary| summary.state <= state && !has_stopped(summary);
        if found.iter().filter(|(.., summary)| is_placed(summary)).count() >= limit {
            break;
        }
    }
    rows(project, found, &disables, limit)
}

fn has_stopped(summary: &Summary) -> bool {
    summary.finding.as_ref().is_some_and(|finding| finding.stopped.is_some())
}

/// A row for each lane that has reported a test or one of its template instances, worst first.
pub fn lane_states(project: &Project, test: &TestName) -> Result<Vec<TestRow>> {
    settle_if_behind(project)?;
    let tests = summaries::instances(project, test)?;
    if tests.is_empty() {
        return Ok(Vec::new());
    }
    let disables = history::disables(project, &project.branch)?;
    let disables = Disables::new(project, &disables)?;
    let (lanes, mut found) = (project.store.result_lanes()?, Vec::new());
    for lane in &lanes {
        for mut summary in project.store.summaries(lane.id, &tests)? {
            disables.explain_skips(lane, &mut summary);
            found.push((project.store.test_name(summary.test)?, lane, summary));
        }
    }
    rows(project, found, &disables, usize::MAX)
}

/// The tests that are in this state on any of these lanes.
pub(super) fn in_state(store: &Store, lanes: &[LaneRecord], state: State) -> Result<RoaringBitmap> {
    let mut found = RoaringBitmap::new();
    for lane in lanes {
        found |= store.tests_in_state(lane.id, state)?;
    }
    Ok(found)
}

fn worst_lanes<'a>(
    store: &Store,
    lanes: &'a [LaneRecord],
    tests: &RoaringBitmap,
    disables: &Disables<'_>,
) -> Result<impl Iterator<Item = (&'a LaneRecord, Summary)> + use<'a>> {
    let mut worst = HashMap::<TestId, (&LaneRecord, Summary)>::with_capacity(tests.len() as usize);
    for lane in lanes {
        for mut summary in store.summaries(lane.id, tests)? {
            disables.explain_skips(lane, &mut summary);
            if worst.get(&summary.test).is_none_or(|(_, kept)| rank(&summary) < rank(kept)) {
                worst.insert(summary.test, (lane, summary));
            }
        }
    }
    Ok(worst.into_values())
}

/// A lane that says nothing about a test comes after any that does.
fn rank(summary: &Summary) -> impl Ord + use<> {
    let verdict = summaries::verdict(summary);
    let silent = verdict.state == State::Unknown && verdict.is_silent();
    (has_stopped(summary), silent, verdict.place(), Reverse(summary.runs))
}

/// The `limit` most pressing, in order.
pub(super) fn rows(
    project: &Project,
    mut found: Vec<(TestName, &LaneRecord, Summary)>,
    disables: &Disables<'_>,
    limit: usize,
) -> Result<Vec<TestRow>> {
    found.sort_by_cached_key(|&(ref test, lane, ref summary)| {
        (summaries::verdict(summary).place(), test.clone(), &lane.lane)
    });
    let row = |(test, lane, summary)| row(project, test, lane, &summary, disables);
    found.into_iter().take(limit).map(row).collect()
}

fn row(
    project: &Project,
    test: TestName,
    lane: &LaneRecord,
    summary: &Summary,
    disables: &Disables<'_>,
) -> Result<TestRow> {
    let mut verdict = summaries::verdict(summary);
    if let Some(lull) = &mut verdict.finding.lull {
        lull.words = summaries::last_words(&project.store, lull.job, summary.test)?;
    }
    let (finding, attempts) = (&verdict.finding, verdict.attempts());
    let last_break = finding.last_break.clone().filter(|_| verdict.state.is_failing());
    let mut row = TestRow {
        test,
        target: lane.lane.target.clone(),
        state: verdict.state,
        runs: verdict.runs,
        failures: verdict.failures,
        why: verdict.sentence(&project.settings.rules.states),
        lane: lane.lane.clone(),
        attempts: attempts.total,
        failed_attempts: attempts.failed,
        rate: verdict.rate(),
        inferred: verdict.is_inferred(),
        set_aside: verdict.set_aside,
        strip: summaries::strip(summary).collect(),
        last_run: summary.last_run,
        stopped: finding.stopped.is_some(),
        cause: finding.lull.as_ref().and_then(Lull::cause),
        signature: summaries::signature(&project.store, summary)?,
        regression: last_break.clone().filter(|it| it.ongoing),
        last_break,
        follows: finding.follows.clone(),
        disabled: false,
        still_running: false,
    };
    disables.mark(project, lane.id, summary.test, &mut row)?;
    Ok(row)
}
