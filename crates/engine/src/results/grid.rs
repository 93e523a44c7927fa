//! One test's latest jobs, by lane and commit.

use std::{collections::BTreeMap, ops::ControlFlow};

use roaring::RoaringBitmap;
use serde::Serialize;
use ts_rs::TS;
use unskip_model::{Attempt, CommitId, Job, Lane, TestName, Time};
use unskip_store::results::{JobId, JobTests, LaneId};
use unskip_triage::states::{Cause, Mark, Role, sort_by_commit};

use super::{
    JobLink,
    jobs::attempts_of,
    settle::{role, settle_if_behind},
    summaries::{self, Summary},
};
use crate::{Project, Result};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Grid {
    /// Oldest first.
    pub columns: Vec<GridColumn>,
    pub lanes: Vec<GridLane>,
    /// Jobs of pull requests from the same time in which it failed, newest first.
    pub pull_requests: Vec<GridJob>,
}

/// A commit; or a moment, for jobs whose commit is unknown.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct GridColumn {
    pub commit: Option<CommitId>,
    /// When its first job began.
    pub at: Time,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct GridLane {
    pub lane: Lane,
    /// One for each column.
    pub cells: Vec<GridCell>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct GridCell {
    /// Absent where it neither passed nor failed.
    pub mark: Option<Mark>,
    pub jobs: Vec<GridJob>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct GridJob {
    pub job: JobLink,
    /// For a template, that of its worst instance.
    pub mark: Option<Mark>,
    /// Why its failure here is set aside.
    pub set_aside: Option<String>,
    pub passes: u32,
    /// The first few attempts that did not pass, with their excerpts.
    pub attempts: Vec<Attempt>,
}

/// A local trial may hold a thousand like failures.
const ATTEMPTS_SHOWN: usize = 5;

/// Covers the test's template instances too.
pub fn grid(project: &Project, test: &TestName) -> Result<Grid> {
    settle_if_behind(project)?;
    let tests = summaries::instances(project, test)?;
    let mut found = Found::default();
    for lane in project.store.result_lanes()? {
        found.add_lane(project, lane.id, &tests)?;
    }
    let Found { mut on_branch, mut pull_requests } = found;
    on_branch.sort_by_key(|it| it.job.started_at);
    pull_requests.sort_by_key(|it| std::cmp::Reverse(it.job.started_at));

    let columns = columns(project, &on_branch)?;
    let mut lanes = BTreeMap::<Lane, Vec<Vec<GridJob>>>::new();
    for job in on_branch {
        let column = columns.iter().position(|column| column.holds(&job.job));
        if let (Some(column), Some(lane)) = (column, job.job.lane.clone()) {
            lanes.entry(lane).or_insert_with(|| vec![Vec::new(); columns.len()])[column].push(job);
        }
    }
    let lane = |(lane, cells): (_, Vec<_>)| GridLane {
        lane,
        cells: cells.into_iter().map(cell).collect(),
    };
    Ok(Grid { columns, lanes: lanes.into_iter().map(lane).collect(), pull_requests })
}

#[derive(Default)]
struct Found {
    on_branch: Vec<GridJob>,
    pull_requests: Vec<GridJob>,
}

impl Found {
    /// Summaries say where a test's jobs end and how many there are, so few others are read.
    fn add_lane(&mut self, project: &Project, lane: LaneId, tests: &RoaringBitmap) -> Result<()> {
        let summaries: Vec<Summary> = project.store.summaries(lane, tests)?;
        let Some(until) = newest(project, &summaries)? else { return Ok(()) };
        let in_windows = summaries.iter().map(|summary| summary.runs + summary.set_aside);
        let mut wanted = in_windows.max().unwrap_or(0).max(1);
        Ok(project.store.visit_jobs_reporting(tests, lane, until, |id, sets| {
            let job = project.store.job(id)?;
            let speaks = job.branch == project.branch && job.disqualified.is_none();
            match role(job.origin, job.code, job.pull_request).filter(|_| speaks) {
                Some(Role::Pull(_)) if !((&sets.failed | &sets.mixed) & tests).is_empty() => {
                    self.pull_requests.push(grid_job(project, id, job, &sets, tests)?);
                }
                Some(Role::Branch | Role::Trial) => {
                    let job = grid_job(project, id, job, &sets, tests)?;
                    wanted -= u32::from(job.mark.is_some());
                    self.on_branch.push(job);
                }
                Some(Role::Pull(_)) | None => {}
            }
            Ok(if wanted == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?)
    }
}

fn newest(project: &Project, summaries: &[Summary]) -> Result<Option<Time>> {
    let mut newest = None;
    for summary in summaries {
        let failed = summary.last_failure.map(|job| project.store.job(job)).transpose()?;
        newest = newest.max(summary.last_run).max(failed.map(|job| job.started_at));
    }
    Ok(newest)
}

fn grid_job(
    project: &Project,
    id: JobId,
    job: Job,
    sets: &JobTests,
    tests: &RoaringBitmap,
) -> unskip_store::Result<GridJob> {
    let mut own_failures = (&sets.failed | &sets.mixed) & tests;
    let mut set_aside = None;
    if !own_failures.is_empty() {
        for record in project.store.set_aside_in::<Cause>(id)? {
            if !record.tests.is_disjoint(&own_failures) {
                own_failures -= record.tests;
                set_aside = Some(record.why);
            }
        }
    }
    let mark = [
        (Mark::Fail, !sets.failed.is_disjoint(&own_failures)),
        (Mark::Mixed, !own_failures.is_empty()),
        (Mark::SetAside, set_aside.is_some()),
        (Mark::Pass, !sets.passed.is_disjoint(tests)),
    ];
    let plain_passes = (&sets.passed & tests) - &sets.detailed;
    let others = sets.reported(tests) - &plain_passes;
    let (passes, mut attempts): (Vec<_>, Vec<_>) = attempts_of(project, id, &others)?
        .into_iter()
        .partition(|attempt| attempt.outcome == unskip_model::Outcome::Pass);
    attempts.sort_by_key(|attempt| !attempt.outcome.is_failure());
    attempts.truncate(ATTEMPTS_SHOWN);
    Ok(GridJob {
        job: job.into(),
        mark: mark.into_iter().find_map(|(mark, fits)| fits.then_some(mark)),
        set_aside,
        passes: plain_passes.len() as u32 + passes.len() as u32,
        attempts,
    })
}

/// Takes jobs in order of time.
fn columns(project: &Project, jobs: &[GridJob]) -> Result<Vec<GridColumn>> {
    let mut columns: Vec<Option<(GridColumn, Option<u32>)>> = Vec::new();
    for GridJob { job, .. } in jobs {
        if !columns.iter().rev().flatten().any(|(column, _)| column.holds(job)) {
            let position = job.commit.as_ref().map(|it| project.store.commit_position(it));
            let column = GridColumn { commit: job.commit.clone(), at: job.started_at };
            columns.push(Some((column, position.transpose()?.flatten())));
        }
    }
    sort_by_commit(&mut columns, |column| column.as_ref()?.1);
    let excess = columns.len().saturating_sub(project.settings.results.grid_commits as usize);
    Ok(columns.into_iter().flatten().skip(excess).map(|(column, _)| column).collect())
}

impl GridColumn {
    fn holds(&self, job: &JobLink) -> bool {
        self.commit == job.commit && (self.commit.is_some() || self.at == job.started_at)
    }
}

/// Passes and failures are mixed only if they are of one test, not of two instances in two shards.
fn cell(jobs: Vec<GridJob>) -> GridCell {
    let has = |mark| jobs.iter().any(|job| job.mark == Some(mark));
    let rerun_passed = |failed: &GridJob| {
        jobs.iter().any(|job| {
            job.mark == Some(Mark::Pass)
                && (job.job.name == failed.job.name || !is_instance(failed))
        })
    };
    let mark = if jobs.iter().any(|job| job.mark == Some(Mark::Fail) && !rerun_passed(job)) {
        Some(Mark::Fail)
    } else if has(Mark::Fail) || has(Mark::Mixed) {
        Some(Mark::Mixed)
    } else {
        [Mark::Pass, Mark::SetAside].into_iter().find(|&mark| has(mark))
    };
    GridCell { mark, jobs }
}

fn is_instance(job: &GridJob) -> bool {
    job.attempts.iter().any(|attempt| attempt.test != attempt.test.case())
}
