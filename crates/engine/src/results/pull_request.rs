//! Tells a pull request's new failures from those that its base already had.

use std::collections::BTreeMap;

use roaring::RoaringBitmap;
use serde::Serialize;
use ts_rs::TS;
use unskip_model::{CommitId, Job, Lane, State, TestName};
use unskip_store::results::{LaneId, StoredJob, TestId};
use unskip_triage::states::{Cause, LaneJob, Mark, Role, Run, Timeline};

use super::{JobLink, lane::load_lane, settle::settle_if_behind, summaries::signature_in};
use crate::{Error, Project, Result, commit_index::CommitIndex};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct PullResults {
    pub number: u64,
    /// The commit that its newest job tested. Earlier pushes are left out.
    pub commit: Option<CommitId>,
    pub base_commit: Option<CommitId>,
    pub jobs: u32,
    /// The new ones first.
    pub failures: Vec<PullFailure>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct PullFailure {
    pub test: TestName,
    pub blame: Blame,
    pub why: String,
    pub signature: Option<String>,
    pub job: JobLink,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[ts(export)]
pub enum Blame {
    /// Its base passed it.
    New,
    /// Its base has no result to compare with.
    Unknown,
    Flaky,
    /// Its base failed it too.
    OnBase,
    SetAside,
}

pub fn compare_pull_request(project: &Project, number: u64) -> Result<PullResults> {
    settle_if_behind(project)?;
    let mut jobs = project.store.jobs_of_pull_request(number)?;
    let newest = jobs.last().map(|stored| stored.job.clone()).ok_or_else(|| {
        Error::input(format!("no job of pull request {number} is stored"))
            .with_hint("Run `unskip sync`.")
    })?;
    jobs.retain(|stored| stored.job.commit == newest.commit);

    let mut by_lane = BTreeMap::<Option<&Lane>, Vec<&StoredJob>>::new();
    for stored in &jobs {
        by_lane.entry(stored.job.lane.as_ref()).or_default().push(stored);
    }
    let lanes = project.store.result_lanes()?;
    let mut failures = Vec::new();
    for (lane, jobs) in by_lane {
        let lane = lanes.iter().find(|record| Some(&record.lane) == lane).map(|record| record.id);
        failures.extend(compare_lane(project, lane, &jobs)?);
    }
    failures.sort_by(|one, other| (one.blame, &one.test).cmp(&(other.blame, &other.test)));
    let Job { commit, base_commit, .. } = newest;
    Ok(PullResults { number, commit, base_commit, jobs: jobs.len() as u32, failures })
}

fn compare_lane(
    project: &Project,
    lane: Option<LaneId>,
    jobs: &[&StoredJob],
) -> Result<Vec<PullFailure>> {
    let (mut failed_in, mut passed) = (BTreeMap::<TestId, &StoredJob>::new(), RoaringBitmap::new());
    for &stored in jobs {
        let sets = project.store.job_tests(stored.id)?;
        failed_in.extend((sets.failed | &sets.mixed).iter().map(|test| (test, stored)));
        passed |= sets.passed | sets.mixed;
    }
    if failed_in.is_empty() {
        return Ok(Vec::new());
    }
    let base = lane.map(|lane| base_jobs(project, lane, &jobs[0].job)).transpose()?;
    let base = Timeline::new(base.unwrap_or_default(), &project.settings.rules.states);

    let compare = |(test, window): (TestId, Vec<Run>)| {
        let stored = failed_in[&test];
        let signature = signature_in(project, stored.id, test)?;
        let records = project.store.set_aside_in::<Cause>(stored.id)?;
        let (blame, why) = match records.iter().find(|record| record.tests.contains(test)) {
            // A change that breaks many tests looks just like an outage, until a rerun passes.
            Some(record) if record.cause != Cause::Outage || passed.contains(test) => {
                (Blame::SetAside, format!("Set aside because {}.", record.why))
            }
            _ if passed.contains(test) => {
                (Blame::Flaky, "It also passed on the same code.".to_owned())
            }
            _ => against_base(project, &base, test, &window, signature.as_deref())?,
        };
        let job = stored.job.clone().into();
        Ok(PullFailure { test: project.store.test_name(test)?, blame, why, signature, job })
    };
    base.windows(&failed_in.keys().collect()).map(compare).collect()
}

/// The branch's jobs up to the pull request's base commit; or, failing that, up to its time.
fn base_jobs(project: &Project, lane: LaneId, pull: &Job) -> Result<Vec<LaneJob>> {
    let (mut jobs, _) = load_lane(project, lane, &pull.branch)?;
    jobs.retain(|job| !matches!(job.role, Role::Pull(_)));
    let base = pull.base_commit.as_ref();
    let commits = CommitIndex::stored(&project.store, &pull.branch);
    let position = base.map(|commit| commits.position(commit)).transpose()?.flatten();
    let is_base = |job: &LaneJob| base.is_some() && job.commit.as_ref() == base;
    let until = jobs.iter().find(|job| is_base(job)).map_or(pull.started_at, |job| job.started_at);
    jobs.retain(|job| match job.position.zip(position) {
        Some((own, base)) => own <= base,
        None => is_base(job) || job.started_at <= until,
    });
    Ok(jobs)
}

fn against_base(
    project: &Project,
    base: &Timeline<'_>,
    test: TestId,
    window: &[Run],
    signature: Option<&str>,
) -> Result<(Blame, String)> {
    let Some(last) = window.iter().rfind(|run| run.mark != Mark::SetAside) else {
        return Ok((
            Blame::Unknown,
            "Its base has no pass or failure of it on this lane.".to_owned(),
        ));
    };
    let job = base.job(last.job);
    let place = match &job.commit {
        Some(commit) => format!("at {}", commit.short()),
        None => format!("on {}", job.started_at.date()),
    };
    let verdict = base.verdict(test, window);
    Ok(if verdict.state == State::Flaky {
        (
            Blame::Flaky,
            format!(
                "It is flaky on the base. {}",
                verdict.sentence(&project.settings.rules.states)
            ),
        )
    } else if last.mark.is_failure() {
        let alike = signature_in(project, job.id, test)?.as_deref() == signature;
        let manner = if alike { "" } else { ", but with another signature" };
        (Blame::OnBase, format!("Its base failed it too, {place}{manner}."))
    } else {
        (Blame::New, format!("Its base passed it {place}."))
    })
}
