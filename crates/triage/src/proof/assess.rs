//! From a disable's jobs to its proof, and the account of each job.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{Job, JobKey, JobOrigin, Proof, TestName, Time};

use super::{
    Claim, Effect, Family, Progress, ProofRules, Run, Tally, correlation,
    odds::wilson_lower_bound,
    summary,
    tally::{Weakest, objection},
};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, rename = "ProofAssessment")]
pub struct Assessment {
    pub proof: Proof,
    /// The starting point for planning more jobs.
    pub progress: Progress,
    pub rate_source: RateSource,
    pub failed_trials: u32,
    /// Among repeats in one job, once there are enough jobs and failures to tell.
    pub measured_correlation: Option<f64>,
    pub newest: Option<Newest>,
    /// The GPUs that the counted jobs cover.
    pub gpus: Vec<String>,
    /// The GPU families that need passes of their own, and have too few.
    #[serde(skip)]
    pub families_to_go: Vec<Family>,
    /// What is ruled out, on what, and what is unknown, in sentences.
    pub explanation: Vec<String>,
    /// Every job of the stretch that names the test, oldest first.
    pub credits: Vec<JobCredit>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(export)]
pub enum RateSource {
    Assumed,
    Measured { failures: u32, attempts: u32 },
    CertainFailure,
}

/// The latest job that passed or failed, and was fit to say so.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[ts(export, rename = "NewestEvidence")]
pub struct Newest {
    pub at: Time,
    pub failed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct JobCredit {
    pub job: JobKey,
    pub origin: JobOrigin,
    pub at: Time,
    pub url: Option<String>,
    pub runner: Option<String>,
    pub passes: u32,
    pub failures: u32,
    /// It failed, and that reset the proof.
    pub reset: bool,
    /// Why it counts neither way, if it does not.
    pub set_aside: Option<String>,
}

/// Both lists of runs are those that speak for the claim's target, oldest first: from before the
/// disable, and from its present stretch.
pub fn assess(
    claim: Claim,
    before: &[Run],
    during: &[Run],
    now: Time,
    rules: &ProofRules,
) -> Assessment {
    let (rate, rate_source) = failure_rate(claim, before, rules);
    let mut tally = Tally::new(claim, rate, before, rules);
    let effects: Vec<_> = during.iter().map(|run| tally.add(run)).collect();
    let lapsed = |job: &Job| job.started_at < now.plus_days(-i64::from(rules.lapse_days));
    tally.keep_clean_jobs(|job| !lapsed(job));

    let newest = during.iter().zip(&effects).rev().find_map(|(run, effect)| {
        let (at, failed) = (run.job.started_at, *effect == Effect::Failed);
        (failed || *effect == Effect::Passed).then_some(Newest { at, failed })
    });
    let counted: BTreeSet<_> = tally.clean_jobs().map(|job| &job.key).collect();
    let credits = during.iter().zip(effects).map(|(run, effect)| {
        let set_aside = match &effect {
            Effect::Nothing(why) => Some(why.clone()),
            Effect::Passed if lapsed(run.job) => {
                Some(format!("it is over {} days old", rules.lapse_days))
            }
            Effect::Passed if !counted.contains(&run.job.key) => {
                Some("a later failure reset the proof".to_owned())
            }
            Effect::Passed | Effect::Failed => None,
        };
        credit(claim, run, effect == Effect::Failed, set_aside)
    });

    let weakest = tally.weakest();
    let mut assessment = Assessment {
        proof: proof_of(&weakest, rules),
        progress: weakest.progress,
        rate_source,
        failed_trials: tally.failed_trials(),
        measured_correlation: correlation::measure(claim, before.iter().chain(during)),
        newest,
        gpus: gpus_of(&weakest.jobs),
        families_to_go: tally.families_to_go().cloned().collect(),
        explanation: Vec::new(),
        credits: credits.collect(),
    };
    assessment.proof.summary = summary::progress(&assessment, &weakest);
    assessment.explanation = summary::explanation(&assessment, &weakest);
    assessment
}

/// The rate to rule out. A template's is that of its worst instance, which got it disabled.
pub fn failure_rate(claim: Claim, before: &[Run], rules: &ProofRules) -> (f64, RateSource) {
    if claim.standing.certain_failure {
        return (rules.max_rate, RateSource::CertainFailure);
    }
    let telling = |run: &&Run| {
        objection(run.job).is_none() && run.attempts.iter().any(|attempt| claim.ran(attempt))
    };
    let runs = before.iter().rev().filter(telling).take(rules.history_jobs as usize);
    let mut counts = BTreeMap::<&TestName, (u32, u32)>::new();
    for attempt in runs.flat_map(|run| &run.attempts).filter(|attempt| claim.ran(attempt)) {
        let (failures, attempts) = counts.entry(&attempt.test).or_default();
        *failures += u32::from(claim.failed(attempt));
        *attempts += 1;
    }
    counts
        .into_values()
        .map(|(failures, attempts)| {
            let bound = wilson_lower_bound(failures, attempts, rules.rate_z);
            (bound, RateSource::Measured { failures, attempts })
        })
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or((rules.default_rate, RateSource::Assumed), |(bound, source)| {
            (bound.min(rules.max_rate).max(rules.min_rate), source)
        })
}

fn credit(claim: Claim, run: &Run, reset: bool, set_aside: Option<String>) -> JobCredit {
    JobCredit {
        job: run.job.key.clone(),
        origin: run.job.origin,
        at: run.job.started_at,
        url: run.job.url.clone(),
        runner: run.job.runner.clone(),
        passes: run.attempts.iter().filter(|attempt| claim.passed(attempt)).count() as u32,
        failures: run.attempts.iter().filter(|attempt| claim.failed(attempt)).count() as u32,
        reset,
        set_aside,
    }
}

fn proof_of(weakest: &Weakest, rules: &ProofRules) -> Proof {
    let progress = weakest.progress;
    let usual_passes = weakest.passes.checked_div(progress.jobs).unwrap_or(rules.planned_repeats);
    let machines: BTreeSet<_> = weakest.jobs.iter().filter_map(|job| job.runner.as_ref()).collect();
    Proof {
        confidence: progress.confidence(),
        jobs: progress.jobs,
        passes: weakest.passes,
        jobs_needed: progress.jobs.saturating_add(progress.jobs_to_go(usual_passes)),
        machines: machines.len() as u32,
        complete: progress.is_complete(),
        summary: String::new(),
    }
}

fn gpus_of(jobs: &[&Job]) -> Vec<String> {
    let mut gpus = BTreeSet::new();
    for job in jobs {
        if job.gpus.is_empty() {
            gpus.extend(
                job.lane
                    .iter()
                    .filter_map(|lane| lane.family.as_deref())
                    .flat_map(|it| Family::named_in(it).map(|family| family.to_string())),
            );
        }
        gpus.extend(job.gpus.iter().cloned());
    }
    gpus.into_iter().collect()
}
