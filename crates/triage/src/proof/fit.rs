//! What is to be proven, and whether a job has anything to say about it.

use unskip_model::{Attempt, Job, Kind, Lane, Outcome, Target, TestName};

use super::{Family, ProofRules};
use crate::standing::Standing;

/// "This test no longer fails on this target."
#[derive(Debug, Clone, Copy)]
pub struct Claim<'a> {
    pub target: &'a Target,
    pub kind: Kind,
    pub reason: &'a str,
    pub tags: &'a [String],
    pub standing: &'a Standing,
}

/// What one job saw of the tests that a claim covers.
#[derive(Debug, Clone)]
pub struct Run<'a> {
    pub job: &'a Job,
    pub attempts: Vec<Attempt>,
    /// Those that its binary holds and that it was not asked to run.
    pub left_out: Vec<TestName>,
    /// The tests could see only one of the job's GPUs.
    pub pinned: bool,
    /// Why its passes earn nothing, although its failures count.
    pub doubt: Option<String>,
}

impl<'a> Run<'a> {
    pub fn new(job: &'a Job, attempts: Vec<Attempt>) -> Self {
        Self { job, attempts, left_out: Vec::new(), pinned: false, doubt: None }
    }
}

impl Claim<'_> {
    pub(crate) fn passed(&self, attempt: &Attempt) -> bool {
        attempt.outcome == Outcome::Pass
            || (self.kind == Kind::Xfail && attempt.outcome == Outcome::Xpass)
    }

    pub(crate) fn failed(&self, attempt: &Attempt) -> bool {
        attempt.outcome.is_failure()
            || (self.kind == Kind::Xfail && attempt.outcome == Outcome::Xfail)
    }

    pub(crate) fn ran(&self, attempt: &Attempt) -> bool {
        self.passed(attempt) || self.failed(attempt)
    }
}

/// Whether a lane runs tests on a target, or for a GPU's label, may do so.
pub fn lane_serves(lane: &Lane, target: &Target, rules: &ProofRules) -> bool {
    let families = lane.family.iter().flat_map(|family| Family::named_in(family));
    lane.target == *target || (stands_in(lane, target, rules) && may_be(target, families))
}

/// Whether a job ran on a target, or for a GPU's label, may have done so.
pub fn speaks_for(job: &Job, target: &Target, rules: &ProofRules) -> bool {
    job.lane.as_ref().is_some_and(|lane| {
        lane.target == *target
            || (stands_in(lane, target, rules) && may_be(target, Family::of_job(job).into_iter()))
    })
}

/// Like [`lane_serves`], but a lane that names no GPU may turn out to have any.
pub fn may_serve(lane: &Lane, target: &Target, rules: &ProofRules) -> bool {
    let names_no_gpu = || lane.family.iter().all(|it| Family::named_in(it).next().is_none());
    lane_serves(lane, target, rules) || (stands_in(lane, target, rules) && names_no_gpu())
}

fn stands_in(lane: &Lane, target: &Target, rules: &ProofRules) -> bool {
    // lit's `XFAIL: *` and TheRock's generic list hold on every lane.
    *target == "*" || rules.lanes_serving(target).contains(&lane.target)
}

fn may_be(target: &Target, mut families: impl Iterator<Item = Family>) -> bool {
    Family::named_in(target).next().is_none_or(|wanted| families.any(|it| it.meets(&wanted)))
}
