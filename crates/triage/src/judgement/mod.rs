//! What one job says about one claim. Proof, watch, states and `compare` all ask [`judge`].
//!
//! A pass counts only if every part of the claim is known to hold. A failure counts unless a known
//! fact rules it out. `docs/proof.md` has the table.

mod claim;
mod family;
mod lanes;
mod reason;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use unskip_model::{
    Attempt, Code, Device, Job, JobOrigin, Kind, LiftedEntry, Matching, Outcome, TestName,
};

pub use self::{
    claim::{Change, Claim, Observation, Scope},
    family::Family,
    lanes::{lane_serves, may_serve, may_speak_for, speaks_for},
    reason::Reason,
};
use crate::proof_rules::ProofRules;

#[derive(Debug, Clone, PartialEq)]
pub enum Finding {
    Passed,
    Failed,
    Nothing(Reason),
}

pub fn judge(claim: &Claim, run: &Observation, rules: &ProofRules) -> Finding {
    if let Some(reason) = ruled_out(claim, run, rules) {
        return Finding::Nothing(reason);
    }
    let mut excuse = None;
    for failure in run.attempts.iter().filter(|attempt| claim.failed(attempt)) {
        match excuse_for(claim, run, &failure.test) {
            None => return Finding::Failed,
            found => excuse = found,
        }
    }
    let unproven = excuse
        .or_else(|| check_test(claim, run))
        .or_else(|| run.job.cancelled.then_some(Reason::Cancelled))
        .or_else(|| check_code(claim, run))
        .or_else(|| check_entry(claim, run))
        .or_else(|| check_device(claim, run, rules));
    unproven.map_or(Finding::Passed, Finding::Nothing)
}

/// What [`judge`] makes of a job's plain passes and failures, for callers that hold them as sets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Counts {
    pub passes: bool,
    pub failures: bool,
}

pub fn job_counts(claim: &Claim, job: &Job, rules: &ProofRules) -> Counts {
    let of = |outcome| judge(claim, &Observation::new(job, vec![Attempt::new("", outcome)]), rules);
    Counts {
        passes: of(Outcome::Pass) == Finding::Passed,
        failures: of(Outcome::Fail) == Finding::Failed,
    }
}

impl Finding {
    /// The job is known to be about something else: other code, or another device.
    pub fn is_beside_the_point(&self) -> bool {
        matches!(self, Self::Nothing(reason) if reason.rules_out_failures())
    }
}

/// A known fact that makes the job say nothing, however it ended.
fn ruled_out(claim: &Claim, run: &Observation, rules: &ProofRules) -> Option<Reason> {
    let job = run.job;
    if let Some(why) = &job.disqualified {
        return Some(Reason::WrongMachine(why.clone()));
    }
    if job.code == Code::Other && !matches!(claim.scope, Scope::PullRequest) {
        return Some(match &job.commit {
            Some(commit) if job.pull_request.is_none() && job.base_commit.is_none() => {
                Reason::OtherCommit(commit.clone(), job.branch.clone())
            }
            _ => Reason::OtherCode,
        });
    }
    if let Some(change) = claim.change() {
        let is_older = match run.place.zip(change.failures_from.or(change.place)) {
            Some((tested, change)) if tested.contains(change) == Some(false) => true,
            _ => change.at.is_some_and(|at| job.started_at < at),
        };
        if is_older {
            let is_reenable = matches!(claim.scope, Scope::Reenable(_));
            return Some(if is_reenable { Reason::BeforeReenable } else { Reason::BeforeDisable });
        }
    }
    match job.device {
        _ if !needs_gpu(claim, job, rules) => None,
        Device::Missing => Some(Reason::NoGpu),
        Device::NoDriver => Some(Reason::NoDriver),
        Device::Emulated => Some(Reason::EmulatedGpu),
        Device::Stated | Device::Found | Device::Unknown | Device::Overridden => None,
    }
}

fn excuse_for(claim: &Claim, run: &Observation, test: &TestName) -> Option<Reason> {
    if claim.standing.excused.contains(&run.job.key) {
        return Some(Reason::Excused);
    }
    run.set_aside.get(test).cloned().map(Reason::SetAside)
}

fn check_test(claim: &Claim, run: &Observation) -> Option<Reason> {
    let passed: BTreeSet<_> =
        run.attempts.iter().filter(|it| claim.passed(it)).map(|it| &it.test).collect();
    let mut not_run =
        run.attempts.iter().filter(|it| it.outcome == Outcome::NotRun && !it.disabled);
    if !passed.is_empty() {
        // Many tests are off for taking the GPU down, which only the next attempt shows.
        return not_run.any(|it| passed.contains(&it.test)).then_some(Reason::ThenCouldNotStart);
    }
    let words = |it: &Attempt| it.failure.as_ref().map(|failure| failure.signature.clone());
    let skipped = run.attempts.iter().find(|it| it.outcome == Outcome::Skip);
    Some(match skipped {
        Some(attempt) => Reason::Skipped(words(attempt).filter(|words| !words.is_empty())),
        None => Reason::DidNotRun(not_run.find_map(words).filter(|words| !words.is_empty())),
    })
}

fn check_code(claim: &Claim, run: &Observation) -> Option<Reason> {
    let (change, job) = (claim.change()?, run.job);
    let Some(commit) = job.branch_commit().cloned() else { return Some(Reason::NoCommit) };
    match run.place {
        None if job.code == Code::NotFetched => Some(Reason::NotFetched(commit)),
        None => Some(Reason::NotOnBranch(commit, job.branch.clone())),
        Some(tested) if change.place.and_then(|it| tested.contains(it)) == Some(true) => None,
        Some(_) => Some(Reason::MayBeOlder(commit)),
    }
}

fn check_entry(claim: &Claim, run: &Observation) -> Option<Reason> {
    let Scope::Disable(_, names) = &claim.scope else { return None };
    let job = run.job;
    let in_order = |it: &LiftedEntry| LiftedEntry { target: it.target.in_order(), ..it.clone() };
    let is_lifted =
        job.lifted.iter().flatten().any(|it| names.contains(it) || names.contains(&in_order(it)));
    if is_lifted {
        return None;
    }
    if claim.passes_while_off {
        return Some(Reason::PassesWhileOff);
    }
    // `unskip run` goes around the catalog. Elsewhere the result may be that of a namesake, for
    // which the trial was made.
    if job.code == Code::CatalogEdits && job.origin != JobOrigin::Local {
        return Some(if job.lifted.is_some() { Reason::NotLifted } else { Reason::EditsUnknown });
    }
    // A test that its mark skips cannot pass, so this is another case of it, or a namesake.
    let is_skip_mark = claim.matching == Matching::NodeId && claim.kind == Kind::Disabled;
    if is_skip_mark && job.origin != JobOrigin::Local {
        return Some(Reason::PassesWhileOff);
    }
    if run.has_shared_name && job.origin != JobOrigin::Local {
        return Some(Reason::SharedName);
    }
    // The id of a marked case can cover others, which pass while it is skipped.
    let is_of_cases =
        claim.matching == Matching::NodeId && names.iter().any(|it| it.test.contains('['));
    if is_of_cases && run.attempts.iter().any(|attempt| attempt.outcome == Outcome::Skip) {
        return Some(Reason::Skipped(None));
    }
    // While the entry is in force, a test that has been fixed gives an unexpected pass.
    let has_plain_pass = run.attempts.iter().any(|attempt| attempt.outcome == Outcome::Pass);
    let is_in_force = claim.kind == Kind::Xfail && job.origin != JobOrigin::Local;
    (is_in_force && has_plain_pass).then_some(Reason::ExpectedToFail)
}

fn check_device(claim: &Claim, run: &Observation, rules: &ProofRules) -> Option<Reason> {
    let job = run.job;
    match job.device {
        _ if !needs_gpu(claim, job, rules) => return None,
        Device::Stated | Device::Found => {}
        Device::Overridden => return Some(Reason::OverriddenGpu),
        _ => return Some(Reason::UnknownGpu),
    }
    if rules.needs_several_gpus(claim.tags) && (run.pinned || job.gpus.len() < 2) {
        return Some(if job.gpus.is_empty() { Reason::GpusNotCounted } else { Reason::OneGpu });
    }
    let needed = Some(&claim.families).filter(|needed| !needed.is_empty())?;
    let had = Family::of_job(job);
    let is_other = !needed.iter().any(|family| family.covers_all(&had));
    is_other.then(|| Reason::OtherGpu { needed: needed.clone(), had })
}

fn needs_gpu(claim: &Claim, job: &Job, rules: &ProofRules) -> bool {
    rules.needs_gpu(job.lane.as_ref().map_or(claim.target, |lane| &lane.target))
}
