//! Enabled tests that do not run, which no green job gives away.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::Serialize;
use ts_rs::TS;
use unskip_model::{Branch, Lane, State, TestName};
use unskip_store::Store;

use super::{TestFilter, states::in_state, states_on, tests};
use crate::{Project, Result, project::grouping::grouped, sources::summaries::read_settled};

/// The tests of one lane that do not run, for one cause.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct NotRunning {
    /// `cannot-start` or `always-skipped`.
    pub state: State,
    pub lane: Lane,
    pub cause: Option<String>,
    pub tests: Vec<TestName>,
}

/// Those that cannot start come first, and then the largest groups.
pub fn not_running(project: &Project, branch: &Branch) -> Result<Vec<NotRunning>> {
    let states = vec![State::CannotStart, State::AlwaysSkipped];
    let rows = if *branch == project.branch {
        // Mostly there are none, and then no name or disable need be read.
        if !read_settled(project, || has_any(&project.store, &states))? {
            return Ok(Vec::new());
        }
        tests(project, &TestFilter { states, ..TestFilter::default() })?
    } else {
        states_on(project, branch, &states)?.1
    };
    let enabled = rows.into_iter().filter(|row| !row.disabled);
    let groups = grouped(enabled.map(|row| ((row.state, row.lane, row.cause), row.test)));
    let group = |((state, lane, cause), tests)| NotRunning { state, lane, cause, tests };
    let groups = groups.into_iter().map(group);
    Ok(groups.sorted_by_key(|group| (group.state, Reverse(group.tests.len()))).collect())
}

fn has_any(store: &Store, states: &[State]) -> Result<bool> {
    let lanes = store.result_lanes()?;
    for &state in states {
        if !in_state(store, &lanes, state)?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}
