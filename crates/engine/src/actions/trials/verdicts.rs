//! What a trial has shown of each of its tests. Proof decides which passes count, and nothing here
//! looks at whether a job was green.

use std::collections::HashMap;

use unskip_model::{DisableKey, JobKey, Proof};

use super::launch;
use crate::{
    Project, Result,
    evidence::{self, Assessment, JobCredit, ProofDetail},
    sources::{
        history,
        trial_records::{Trial, TrialState, TrialTest, TrialVerdict},
    },
};

/// The proofs of those of the trial's disables that the branch still has.
pub(super) fn proofs(project: &Project, trial: &Trial) -> Result<Vec<ProofDetail>> {
    let mut disables = history::disables(project, &trial.branch)?;
    let keys = &trial.request.disables;
    disables.retain(|it| keys.iter().any(|key| key.test == it.entry.test && *key == it.key()));
    evidence::explain(project, &disables)
}

/// Brings `trial.tests` up to date, and gives the jobs that passed a test which needs more passes.
pub(crate) fn update(project: &Project, trial: &mut Trial) -> Result<Vec<JobKey>> {
    let proofs: HashMap<_, _> =
        proofs(project, trial)?.into_iter().map(|it| (it.disable, it.assessment)).collect();
    let reachable = launch::reachable(project, &trial.request)?;
    let (mut tests, mut worth_repeating) = (Vec::new(), Vec::new());
    for key in &trial.request.disables {
        let Some(assessment) = proofs.get(key) else {
            tests.push(gone(trial, key));
            continue;
        };
        let test = judge(trial, key, assessment, reachable.contains(&key.target));
        if test.verdict == TrialVerdict::Passing {
            worth_repeating.extend(clean(trial, assessment).map(|credit| credit.job.clone()));
        }
        tests.push(test);
    }
    trial.tests = tests;
    Ok(worth_repeating)
}

fn gone(trial: &Trial, key: &DisableKey) -> TrialTest {
    let (clean_jobs, proof, url) = (0, Proof::default(), None);
    let why = format!("It is no longer disabled on {}.", trial.branch);
    TrialTest { disable: key.clone(), verdict: TrialVerdict::Gone, why, clean_jobs, proof, url }
}

fn clean<'a>(trial: &'a Trial, proof: &'a Assessment) -> impl Iterator<Item = &'a JobCredit> {
    let counts = |it: &&JobCredit| it.passes > 0 && !it.reset && it.set_aside.is_none();
    proof.credits.iter().filter(counts).filter(|credit| trial.ran(&credit.job))
}

fn judge(trial: &Trial, key: &DisableKey, assessment: &Assessment, has_lane: bool) -> TrialTest {
    let Assessment { proof, credits, .. } = assessment;
    // A failure on a lab machine meanwhile ends its trial just the same.
    let ends_it = |it: &&JobCredit| it.reset && (trial.ran(&it.job) || it.at >= trial.started_at);
    let (failure, clean_jobs) = (credits.iter().find(ends_it), clean(trial, assessment).count());
    let (verdict, why) = match failure {
        Some(credit) => {
            let place = credit.runner.as_ref().map(|it| format!(" on {it}")).unwrap_or_default();
            (TrialVerdict::Failed, format!("It failed{place} at {}.", credit.at.minute()))
        }
        // Passes of some instances of a template, with none of another, leave the proof at no jobs.
        None if clean_jobs == 0 || proof.jobs == 0 => {
            without_pass(trial, key, assessment, has_lane)
        }
        None if proof.complete => {
            (TrialVerdict::Proven, format!("Proof complete: {}.", proof.summary))
        }
        None => (TrialVerdict::Passing, format!("Proof incomplete: {}.", proof.summary)),
    };
    TrialTest {
        disable: key.clone(),
        verdict,
        why,
        clean_jobs: clean_jobs as u32,
        proof: proof.clone(),
        url: failure.or(clean(trial, assessment).last()).and_then(|credit| credit.url.clone()),
    }
}

fn without_pass(
    trial: &Trial,
    key: &DisableKey,
    assessment: &Assessment,
    has_lane: bool,
) -> (TrialVerdict, String) {
    let is_finished = matches!(trial.state, TrialState::Finishing | TrialState::InReview);
    if has_lane && !is_finished && trial.is_in_first_round() {
        return (TrialVerdict::Waiting, "It has no result yet.".to_owned());
    }
    let last = assessment.credits.iter().rfind(|credit| trial.ran(&credit.job));
    let why = match last.map(|credit| &credit.set_aside) {
        Some(Some(why)) => format!("Its last job earned nothing: {why}."),
        Some(None) => format!("Not all of it ran: {}.", assessment.proof.summary),
        None if has_lane => format!("It never ran: no job on {} has a result for it.", key.target),
        None => format!("It never ran: this trial has no lane for {}.", key.target),
    };
    (TrialVerdict::NeverRan, why)
}
