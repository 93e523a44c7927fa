//! Storing jobs, and reading them back.

use std::{collections::HashMap, ops::Range};

use itertools::Itertools;
use roaring::RoaringBitmap;
use serde::Serialize;
use ts_rs::TS;
use unskip_model::{Attempt, Job, JobKey, JobOrigin, Lane, Target, TestName, Time};
use unskip_store::{
    Store,
    results::{JobId, StoredJob},
};

use crate::{Project, Result};

pub(crate) const ALL_TIME: Range<Time> = Time::from_unix(i64::MIN)..Time::from_unix(i64::MAX);

/// A job, and its attempts of the tests that were asked for.
#[derive(Debug, Clone, PartialEq)]
pub struct JobResults {
    pub job: Job,
    pub attempts: Vec<Attempt>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(rename = "LaneActivity")]
pub struct LaneRow {
    pub lane: Lane,
    pub jobs: u32,
    pub last_job_at: Time,
}

pub fn job(store: &Store, key: &JobKey) -> Result<Option<Job>> {
    Ok(store.job_id(key)?.map(|id| store.job(id)).transpose()?)
}

/// Oldest first.
pub fn jobs(project: &Project, since: Option<Time>) -> Result<Vec<Job>> {
    Ok(without_ids(project.store.jobs_since(since.unwrap_or(ALL_TIME.start))?))
}

/// Jobs whose names match no lane, oldest first.
pub fn unmapped_jobs(project: &Project) -> Result<Vec<Job>> {
    Ok(without_ids(project.store.jobs_without_lane()?))
}

fn without_ids(jobs: Vec<StoredJob>) -> Vec<Job> {
    jobs.into_iter().map(|stored| stored.job).collect()
}

/// Every attempt of a job. Outside local trials, lone passes and skips have no duration.
pub fn attempts(project: &Project, key: &JobKey) -> Result<Vec<Attempt>> {
    let Some(job) = project.store.job_id(key)? else { return Ok(Vec::new()) };
    let sets = project.store.job_tests(job)?;
    let tests = sets.passed | sets.failed | sets.mixed | sets.skipped | sets.not_run;
    Ok(attempts_of(&project.store, job, &tests)?)
}

pub(crate) fn attempts_of(
    store: &Store,
    job: JobId,
    tests: &RoaringBitmap,
) -> unskip_store::Result<Vec<Attempt>> {
    if tests.is_empty() {
        return Ok(Vec::new());
    }
    Ok(store.attempts(job, tests)?.into_iter().map(|stored| stored.attempt).collect())
}

/// By name. A test that reports have only ever listed as disabled has no results.
pub fn tests_with_results(project: &Project) -> Result<Vec<TestName>> {
    Ok(project.store.reported_tests()?.into_values().sorted().collect())
}

/// The jobs, on any lane, that report any of `tests` other than as disabled. Oldest first.
/// Its cost grows with the number of jobs from `since` on.
pub fn runs(project: &Project, tests: &[TestName], since: Option<Time>) -> Result<Vec<JobResults>> {
    let (store, mut ids) = (&project.store, RoaringBitmap::new());
    for test in tests {
        ids.extend(store.test_id(test)?);
    }
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let run = |(id, tests)| {
        Ok(JobResults { job: store.job(id)?, attempts: attempts_of(store, id, &tests)? })
    };
    let span = since.unwrap_or(ALL_TIME.start)..ALL_TIME.end;
    store.jobs_reporting(&ids, span)?.into_iter().map(run).collect()
}

/// The lanes that have jobs, by name.
pub fn lanes(project: &Project) -> Result<Vec<LaneRow>> {
    let mut rows = Vec::new();
    for record in project.store.result_lanes()? {
        if let Some((jobs, last_job_at)) = project.store.lane_activity(record.id)? {
            rows.push(LaneRow { lane: record.lane, jobs, last_job_at });
        }
    }
    Ok(rows)
}

/// Moves each CI job to the lane that `lane_of` gives it now, and says how many moved.
pub fn remap(project: &Project, mut lane_of: impl FnMut(&Job) -> Option<Lane>) -> Result<usize> {
    project.store.transaction(|| {
        let mut moved = 0;
        let jobs = project.store.jobs_since(ALL_TIME.start)?;
        for StoredJob { job, .. } in jobs.iter().filter(|it| it.job.origin == JobOrigin::Ci) {
            let lane = lane_of(job);
            if lane != job.lane {
                project.store.update_job(&Job { lane, ..job.clone() })?;
                moved += 1;
            }
        }
        Ok(moved)
    })
}

/// The mean milliseconds of each test's passes on a target.
pub fn mean_durations(project: &Project, target: &Target) -> Result<HashMap<TestName, u32>> {
    let means = project.store.mean_durations(target)?;
    let names = project.store.reported_tests()?;
    Ok(names.into_iter().filter_map(|(id, name)| Some((name, *means.get(&id)?))).collect())
}
