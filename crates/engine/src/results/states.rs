//! The state of each test that has results.

use std::{cmp::Reverse, collections::HashMap};

use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{Lane, State, Target, TestName, Time};
use unskip_store::results::{LaneRecord, TestId};
use unskip_triage::states::{Break, MachineBias, Mark, Rate};

use super::{
    disabled::Disables,
    settle::{read_settled, settle_if_behind},
    summaries::{self, Summary},
};
use crate::{Project, Result, history};

/// An empty list lets everything through.
#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(default)]
#[ts(export)]
pub struct TestFilter {
    pub states: Vec<State>,
    pub targets: Vec<Target>,
    /// Part of the name, in either letter case.
    pub text: Option<String>,
}

/// One test on one lane. Scripts depend on the first six names.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct TestRow {
    pub test: TestName,
    pub target: Target,
    pub state: State,
    /// The jobs in its window, less those set aside.
    pub runs: u32,
    pub failures: u32,
    pub why: String,
    pub lane: Lane,
    pub rate: Option<Rate>,
    /// It is called flaky although it never passed and failed on the same code.
    pub inferred: bool,
    pub set_aside: u32,
    /// Its latest jobs, oldest first.
    pub strip: Vec<Mark>,
    pub last_run: Option<Time>,
    /// Of its latest failure.
    pub signature: Option<String>,
    /// The break that is going on, with its commit range.
    pub regression: Option<Break>,
    pub follows: Option<MachineBias>,
    /// The catalog turns it off on this target.
    pub disabled: bool,
    /// CI has run it since, all the same.
    pub still_running: bool,
}

/// A row for each test and target, from the target's worst lane. The worst states come first.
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

    let is_wanted = |state: &State| filter.states.is_empty() || filter.states.contains(state);
    let mut found = Vec::<(&LaneRecord, Summary)>::new();
    for state in State::ALL.iter().copied().filter(is_wanted) {
        for (lanes, unread) in &mut unread {
            let tests = in_state(project, lanes, state)? & &*unread;
            let worst = worst_lanes(project, lanes, &tests)?;
            found.extend(worst.filter(|(_, summary)| is_wanted(&summary.state)));
            *unread -= tests;
        }
        if found.iter().filter(|(_, summary)| summary.state <= state).count() >= limit {
            break;
        }
    }
    if found.is_empty() {
        return Ok(Vec::new());
    }
    found.sort_by_cached_key(|&(lane, ref it)| {
        (it.state, Reverse(it.failures), &names[&it.test], &lane.lane)
    });

    let disables = history::disables(project, &project.branch)?;
    let disables = Disables::new(project, &disables)?;
    let row = |(lane, summary): (_, Summary)| {
        row(project, names[&summary.test].clone(), lane, &summary, &disables)
    };
    found.into_iter().take(limit).map(row).collect()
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
    let mut rows = Vec::new();
    for lane in project.store.result_lanes()? {
        for summary in project.store.summaries(lane.id, &tests)? {
            let name = project.store.test_name(summary.test)?;
            rows.push(row(project, name, &lane, &summary, &disables)?);
        }
    }
    Ok(worst_first(rows))
}

/// The tests that are in this state on any of these lanes.
fn in_state(project: &Project, lanes: &[LaneRecord], state: State) -> Result<RoaringBitmap> {
    let mut found = RoaringBitmap::new();
    for lane in lanes {
        found |= project.store.tests_in_state(lane.id, state)?;
    }
    Ok(found)
}

fn worst_lanes<'a>(
    project: &Project,
    lanes: &'a [LaneRecord],
    tests: &RoaringBitmap,
) -> Result<impl Iterator<Item = (&'a LaneRecord, Summary)> + use<'a>> {
    let mut worst = HashMap::<TestId, (&LaneRecord, Summary)>::new();
    for lane in lanes {
        for summary in project.store.summaries(lane.id, tests)? {
            if worst.get(&summary.test).is_none_or(|(_, kept)| rank(&summary) < rank(kept)) {
                worst.insert(summary.test, (lane, summary));
            }
        }
    }
    Ok(worst.into_values())
}

/// A lane that only ever skipped a test says nothing about it, so any other comes first.
fn rank(summary: &Summary) -> impl Ord + use<> {
    let silent = summary.runs == 0 && summary.finding.is_none();
    (silent, summary.state, Reverse(summary.failures), Reverse(summary.runs))
}

pub(super) fn row(
    project: &Project,
    test: TestName,
    lane: &LaneRecord,
    summary: &Summary,
    disables: &Disables<'_>,
) -> Result<TestRow> {
    let verdict = summaries::verdict(summary);
    let finding = summary.finding.as_ref();
    let mut row = TestRow {
        test,
        target: lane.lane.target.clone(),
        state: verdict.state,
        runs: verdict.runs,
        failures: verdict.failures,
        why: verdict.sentence(&project.settings.rules.states),
        lane: lane.lane.clone(),
        rate: verdict.rate(),
        inferred: verdict.is_inferred(),
        set_aside: verdict.set_aside,
        strip: summaries::strip(summary).collect(),
        last_run: summary.last_run,
        signature: summaries::signature(project, summary)?,
        regression: finding.and_then(|it| it.last_break.clone()).filter(|it| it.ongoing),
        follows: finding.and_then(|it| it.follows.clone()),
        disabled: false,
        still_running: false,
    };
    disables.mark(project, lane.id, summary.test, &mut row)?;
    Ok(row)
}

pub(super) fn worst_first(mut rows: Vec<TestRow>) -> Vec<TestRow> {
    rows.sort_by(|one, other| {
        (one.state, other.failures, &one.test, &one.lane).cmp(&(
            other.state,
            one.failures,
            &other.test,
            &other.lane,
        ))
    });
    rows
}
