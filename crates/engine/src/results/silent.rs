//! CI jobs of a pull request that named no test, as when a program cannot load.

use roaring::RoaringBitmap;
use unskip_model::JobKey;
use unskip_store::results::StoredJob;
use unskip_triage::states::LaneJob;

use super::JobLink;
use crate::{
    Project, Result,
    ci::{self, CiJob, CiJobState},
};

pub(super) struct Silent {
    pub job: JobLink,
    pub why: &'static str,
}

/// Those in the same runs as `jobs`, unless a rerun gave results.
pub(super) fn beside(project: &Project, jobs: &[StoredJob]) -> Result<Vec<Silent>> {
    let silent = |CiJob { key, name, lane, started_at, url, state, .. }| {
        let why = match state {
            CiJobState::Read => return None,
            CiJobState::NoResults => "its job's log names no test",
            _ => "its job's log could not be read",
        };
        let peer = &jobs.iter().find(|it| run_of(&it.job.key) == run_of(&key))?.job;
        let was_rerun = jobs.iter().any(|it| it.job.name == name);
        let job = JobLink { key, name, lane, started_at, url, runner: None, ..peer.clone().into() };
        (!was_rerun).then_some(Silent { job, why })
    };
    Ok(ci::jobs(project)?.into_iter().filter_map(silent).collect())
}

/// A synced job's key is `github/RUN/...`.
fn run_of(key: &JobKey) -> Option<&str> {
    key.split('/').nth(1)
}

impl Silent {
    /// What the latest of the base's jobs of its name passed.
    pub fn tests(&self, project: &Project, base: &[LaneJob]) -> Result<RoaringBitmap> {
        for job in base.iter().rev() {
            if project.store.job(job.id)?.name == self.job.name {
                return Ok(job.passed.iter().collect());
            }
        }
        Ok(RoaringBitmap::new())
    }
}
