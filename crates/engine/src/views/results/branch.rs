//! States on a branch other than the catalog's own. They are worked out when asked for, and not kept.

use roaring::RoaringBitmap;
use unskip_model::{Branch, State, TestName};
use unskip_store::results::LaneId;
use unskip_triage::states::{Role, Timeline};

use super::{TestRow, disabled::Disables, lane_states, states::rows};
use crate::{
    Project, Result,
    sources::{
        history, ingest,
        summaries::{self, Summary, load_lane, settle_if_behind, summarize},
    },
};

/// How many jobs the branch has, and a row for each test and lane that is in one of `states`.
pub fn states_on(
    project: &Project,
    branch: &Branch,
    states: &[State],
) -> Result<(usize, Vec<TestRow>)> {
    work_out(project, branch, None, states)
}

/// [`lane_states`] on any branch.
pub fn lane_states_on(project: &Project, branch: &Branch, test: &TestName) -> Result<Vec<TestRow>> {
    if *branch == project.branch {
        return lane_states(project, test);
    }
    let tests = summaries::instances(project, test)?;
    Ok(work_out(project, branch, Some(&tests), State::ALL)?.1)
}

fn work_out(
    project: &Project,
    branch: &Branch,
    only: Option<&RoaringBitmap>,
    states: &[State],
) -> Result<(usize, Vec<TestRow>)> {
    ingest::refresh(project, branch)?;
    settle_if_behind(project)?;
    let disables = history::disables(project, branch)?;
    let disables = Disables::new(project, &disables)?;
    let lanes = project.store.result_lanes()?;
    let (mut count, mut found) = (0, Vec::new());
    for lane in &lanes {
        let (jobs, summaries) = summaries_on(project, branch, lane.id, only)?;
        count += jobs;
        for mut summary in summaries {
            disables.explain_skips(lane, &mut summary);
            if states.contains(&summary.state) {
                found.push((project.store.test_name(summary.test)?, lane, summary));
            }
        }
    }
    Ok((count, rows(project, found, &disables, usize::MAX)?))
}

/// How many jobs the branch has on a lane, and what they say of these tests, or of all.
pub(super) fn summaries_on(
    project: &Project,
    branch: &Branch,
    lane: LaneId,
    only: Option<&RoaringBitmap>,
) -> Result<(usize, Vec<Summary>)> {
    let (jobs, mut tests) = load_lane(project, lane, branch)?;
    if let Some(only) = only {
        tests &= only;
    }
    let count = jobs.iter().filter(|job| matches!(job.role, Role::Branch)).count();
    let timeline = Timeline::new(jobs, &project.settings.rules.states);
    let strip_jobs = project.settings.results.strip_jobs as usize;
    let windows = timeline.windows(&tests);
    Ok((count, windows.map(|(test, runs)| summarize(&timeline, test, &runs, strip_jobs)).collect()))
}
