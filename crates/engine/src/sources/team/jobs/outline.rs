//! Tells that two accounts of a job have the same attempts, without reading the thousands that passed.

use serde::{Deserialize, Serialize};
use unskip_model::JobOrigin;
use unskip_runner::Circumstances;
use unskip_store::{Store, results::JobId};

use crate::{Result, project::digest::sha256, sources::ingest::went_wrong};

#[derive(Serialize, Deserialize)]
pub(super) struct Outline {
    /// Of how many tests ended in each way, and of each attempt of those that did not just pass or skip.
    digest: String,
    pub has_failure: bool,
    /// How many attempts have their output.
    pub outputs: usize,
}

impl Outline {
    pub fn of(store: &Store, id: JobId) -> Result<Self> {
        let (job, sets) = (store.job(id)?, store.job_tests(id)?);
        let in_sets = (sets.all_reported() | &sets.disabled) - &sets.detailed;
        let attempts = store.attempt_count(id)? as u64 + in_sets.len();
        let mut facts = format!("{attempts} {} {}", sets.passed.len(), sets.skipped.len());
        if job.origin == JobOrigin::Local
            && let Some(Circumstances { left_out, pinned, .. }) = store.circumstances(&job.key)?
        {
            facts += &format!(" {} {}", left_out.len(), pinned.len());
        }
        let events = store.attempts_in(id, &sets, &sets.eventful())?;
        let mut events = Vec::from_iter(events.into_iter().map(|stored| stored.attempt));
        events.sort_by(|one, other| one.test.cmp(&other.test));
        facts.extend(events.iter().map(|it| format!("\n{} {}", it.test, it.outcome)));
        let outputs = events.iter().filter_map(|attempt| attempt.failure.as_ref());
        Ok(Self {
            digest: sha256(facts, 12),
            has_failure: events.iter().any(went_wrong),
            outputs: outputs.filter(|failure| !failure.is_withheld()).count(),
        })
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.digest == other.digest && self.outputs >= other.outputs
    }
}
