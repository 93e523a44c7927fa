//! Trials on CI: by pull request, by dispatch, and on prebuilt binaries.
//!
//! Every write to GitHub is noted in the database before it is sent, and looked for afterwards. So
//! any step can be killed, or lose its reply, and be taken again without happening twice.

mod advance;
mod branch;
mod driver;
mod end;
mod launch;
mod next;
mod observe;
mod plan;
mod report;
mod start;
mod verdicts;
pub mod workflow;

use std::collections::BTreeSet;

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{
    DisableKey, Target,
    trial::{Trial, TrialRequest, TrialWay},
};

pub(crate) use self::end::close_used_up;
pub use self::{
    advance::{advance, advance_own},
    end::{Cleanup, TrialEnding, cancel, finish, preview_finish},
    observe::observe,
    plan::{AddedTime, OpenOverlap, PlannedTest, TrialPlan, plan},
    start::start,
};
use crate::{
    Project, Result,
    sources::trial_records::{self, TrialView},
};

/// Newest first. It reaches no host, and shows GitHub as last observed.
pub fn list(project: &Project) -> Result<Vec<TrialView>> {
    project.store.trials()?.into_iter().map(|trial| current(project, trial)).collect()
}

pub fn get(project: &Project, id: u32) -> Result<TrialView> {
    current(project, trial_records::numbered(&project.store, id)?)
}

/// The targets of these disables that a trial of this way could test. They are all of one branch.
pub(crate) fn reachable(
    project: &Project,
    way: TrialWay,
    disables: Vec<DisableKey>,
) -> Result<BTreeSet<Target>> {
    let lacks_workflow =
        |key: &DisableKey| workflow::require_committed(project, &key.branch).is_err();
    if way == TrialWay::Prebuilt && disables.first().is_some_and(lacks_workflow) {
        return Ok(BTreeSet::new());
    }
    launch::reachable(project, &TrialRequest { disables, way, ..TrialRequest::default() })
}

/// The way in which to try some disables, and those of their targets that it can test.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct TrialReach {
    pub way: TrialWay,
    pub targets: BTreeSet<Target>,
}

/// A pull request, unless it can test none of them and another way can.
pub fn best_way(project: &Project, disables: &[DisableKey]) -> Result<TrialReach> {
    for way in [TrialWay::PullRequest, TrialWay::Dispatch, TrialWay::Prebuilt] {
        let targets = reachable(project, way, disables.to_vec())?;
        if !targets.is_empty() {
            return Ok(TrialReach { way, targets });
        }
    }
    Ok(TrialReach { way: TrialWay::PullRequest, targets: BTreeSet::new() })
}

/// A local run or an excused failure moves a proof between two observations.
fn current(project: &Project, mut trial: Trial) -> Result<TrialView> {
    if trial.state.is_open() {
        verdicts::update(project, &mut trial)?;
    }
    Ok(trial.into())
}
