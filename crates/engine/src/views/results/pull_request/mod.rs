//! Tells a pull request's new failures from those that its base already had.

mod base;
mod gaps;
mod lane;
mod push;
mod seen;

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{CommitId, Lane, TestName};
use unskip_triage::blame::Blame;

use self::{gaps::Gap, lane::compare_lane, push::Push};
use super::JobLink;
use crate::{Project, Result, sources::summaries::settle_if_behind};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PullResults {
    pub number: u64,
    /// The commit of its newest push. Earlier pushes are left out.
    pub commit: Option<CommitId>,
    pub base_commit: Option<CommitId>,
    pub jobs: u32,
    /// The new ones first.
    pub failures: Vec<PullFailure>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PullFailure {
    pub test: TestName,
    /// It is not known which tests are missing, so `test` is the name of a job or a workflow.
    pub whole_job: bool,
    pub blame: Blame,
    pub why: String,
    pub signature: Option<String>,
    pub job: JobLink,
}

pub fn compare_pull_request(project: &Project, number: u64) -> Result<PullResults> {
    settle_if_behind(project)?;
    let push = Push::newest(project, number)?;
    let gaps = gaps::of_jobs(&project.store, &project.settings, &push)?;
    let mut by_lane = BTreeMap::<Option<&Lane>, (Vec<_>, Vec<_>)>::new();
    for stored in &push.jobs {
        by_lane.entry(stored.job.lane.as_ref()).or_default().0.push(stored);
    }
    for gap in &gaps {
        by_lane.entry(gap.job.lane.as_ref()).or_default().1.push(gap);
    }
    let lanes = project.store.result_lanes()?;
    let mut failures = Vec::new();
    for (lane, (jobs, gaps)) in by_lane {
        let lane = lanes.iter().find(|record| Some(&record.lane) == lane).map(|record| record.id);
        let pull = jobs.first().map_or(&push.example, |stored| &stored.job);
        failures.extend(compare_lane(project, lane, pull, &jobs, &gaps)?);
    }
    failures.extend(gaps::of_runs(&push, &failures).iter().map(Gap::as_failure));
    failures.sort_by(|one, other| (one.blame, &one.test).cmp(&(other.blame, &other.test)));
    let base_commit = push.jobs.last().and_then(|stored| stored.job.base_commit.clone());
    Ok(PullResults {
        number,
        commit: push.commit,
        base_commit,
        jobs: push.jobs.len() as u32,
        failures,
    })
}
