//! Jobs for the tests of proof and watch.

use std::sync::atomic::{AtomicU32, Ordering};

use unskip_model::{Attempt, Job, JobOrigin, Kind, Outcome, Target, Time};

use super::{Claim, Run};
use crate::standing::Standing;

pub const NOW: Time = Time::from_unix(1_800_000_000);

/// What a claim borrows.
pub struct Subject {
    pub target: Target,
    pub kind: Kind,
    pub reason: &'static str,
    pub tags: Vec<String>,
    pub standing: Standing,
}

impl Subject {
    pub fn on(target: &str) -> Self {
        let (tags, standing) = Default::default();
        Self { target: target.into(), kind: Kind::Disabled, reason: "", tags, standing }
    }

    pub fn claim(&self) -> Claim<'_> {
        let Self { target, kind, reason, tags, standing } = self;
        Claim { target, kind: *kind, reason, tags, standing }
    }
}

#[derive(Clone)]
pub struct Seen {
    pub job: Job,
    pub attempts: Vec<Attempt>,
}

impl Seen {
    pub fn with(mut self, change: impl FnOnce(&mut Job)) -> Self {
        change(&mut self.job);
        self
    }

    pub fn days_ago(self, days: i64) -> Self {
        self.with(|job| job.started_at = NOW.plus_days(-days))
    }

    pub fn on_gpus(self, gpus: &[&str]) -> Self {
        self.with(|job| job.gpus = gpus.iter().map(ToString::to_string).collect())
    }

    pub fn and(mut self, test: &str, outcome: Outcome, times: usize) -> Self {
        self.attempts.extend(vec![Attempt::new(test, outcome); times]);
        self
    }
}

pub fn job() -> Seen {
    static NUMBER: AtomicU32 = AtomicU32::new(0);
    let job = Job {
        lane: Some(Target::from("amd_linux").into()),
        ..Job::new(
            NUMBER.fetch_add(1, Ordering::Relaxed).to_string(),
            JobOrigin::Ci,
            "main".into(),
            NOW,
        )
    };
    Seen { job, attempts: Vec::new() }
}

pub fn passes(times: usize) -> Seen {
    job().and("T", Outcome::Pass, times)
}

pub fn failure() -> Seen {
    job().and("T", Outcome::Fail, 1)
}

pub fn times(count: usize, make: impl Fn() -> Seen) -> Vec<Seen> {
    (0..count).map(|_| make()).collect()
}

pub fn runs(seen: &[Seen]) -> Vec<Run<'_>> {
    seen.iter().map(|seen| Run::new(&seen.job, seen.attempts.clone())).collect()
}
