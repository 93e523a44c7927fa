//! Looks for a relapse after a re-enable.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{
    JobKey, TestName, Time,
    wording::{age, count},
};

use crate::{
    proof::{Claim, Effect, Progress, ProofRules, Run, Tally, failure_rate, percent},
    thresholds,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(export)]
pub struct WatchRules {
    /// The least time for which a re-enable is watched, and after a relapse, watched again.
    pub days: u32,
    /// This many failing jobs offer the pull request that disables the test again.
    #[serde(deserialize_with = "thresholds::count")]
    pub failures_to_disable: u32,
    /// A test is missing once this many jobs of its lanes have not run it. Allow for shards.
    #[serde(deserialize_with = "thresholds::count")]
    pub missing_after_jobs: u32,
    /// It is also missing if any job has not, and none has for this long.
    pub missing_after_days: u32,
    /// Older re-enables are not followed.
    pub max_age_days: u32,
}

impl Default for WatchRules {
    fn default() -> Self {
        Self {
            days: 14,
            failures_to_disable: 2,
            missing_after_jobs: 8,
            missing_after_days: 3,
            max_age_days: 180,
        }
    }
}

/// From the most pressing to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum WatchState {
    /// It has failed often enough to be disabled again.
    DisableAgain,
    Relapsed,
    /// Its lanes run, and it does not.
    Missing,
    Watching,
    /// Its target has no lane.
    CannotSee,
    /// The watch is over.
    Held,
}

impl WatchState {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::DisableAgain => "disable-again",
            Self::Relapsed => "relapsed",
            Self::Missing => "missing",
            Self::Watching => "watching",
            Self::CannotSee => "cannot-see",
            Self::Held => "held",
        }
    }

    pub fn is_raised(self) -> bool {
        self <= Self::Missing
    }
}

/// A re-enable, and the jobs of its target on either side of it, oldest first.
pub struct Reenable<'a> {
    pub claim: Claim<'a>,
    pub at: Time,
    /// From before the disable.
    pub before: &'a [Run<'a>],
    /// Signatures of its failures up to the re-enable.
    pub old_signatures: &'a BTreeSet<String>,
    /// Those whose commit contains the re-enable.
    pub after: &'a [Run<'a>],
    /// How many jobs of its lanes contain the re-enable, whether or not they name the test.
    pub lane_jobs: u32,
    pub has_lane: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, rename = "WatchVerdict")]
pub struct Verdict {
    pub state: WatchState,
    pub why: String,
    /// From 0 to 1.
    pub confidence: f64,
    /// Clean jobs since the re-enable or the last relapse.
    pub jobs: u32,
    pub relapses: Vec<Relapse>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Relapse {
    pub job: JobKey,
    pub at: Time,
    pub url: Option<String>,
    /// The instance that failed.
    pub test: TestName,
    pub signature: Option<String>,
    /// Absent if either this failure's signature or the old one is unknown.
    pub same_signature: Option<bool>,
}

impl Relapse {
    pub fn likeness(&self) -> &'static str {
        match self.same_signature {
            Some(true) => "with the old signature",
            Some(false) => "with a new signature",
            None => "with no way to tell whether the signature is the old one",
        }
    }
}

pub fn judge(reenable: &Reenable, now: Time, rules: &WatchRules, proof: &ProofRules) -> Verdict {
    let (rate, _) = failure_rate(reenable.claim, reenable.before, proof);
    let mut tally = Tally::new(reenable.claim, rate, reenable.before, proof).once_lifted();
    let mut relapses = Vec::<Relapse>::new();
    let is_over = |tally: &Tally, relapses: &[Relapse], at: Time| {
        let since = relapses.last().map_or(reenable.at, |relapse| relapse.at);
        at.days_since(since) >= rules.days.into() && tally.weakest().progress.is_complete()
    };
    for run in reenable.after {
        let relapse = relapse_in(run, reenable);
        // A failure after the watch is over is news about a running test, not about the re-enable.
        if relapse.is_some() && is_over(&tally, &relapses, run.job.started_at) {
            break;
        }
        if tally.add(run) == Effect::Failed {
            relapses.extend(relapse);
        }
    }

    let progress = tally.weakest().progress;
    let (state, why) = if is_over(&tally, &relapses, now) {
        (WatchState::Held, format!("The re-enable has held: {}.", evidence(progress)))
    } else if let Some(last) = relapses.last() {
        relapsed(last, relapses.len(), rules)
    } else {
        without_failure(reenable, progress, now, rules)
    };
    Verdict { state, why, confidence: progress.confidence(), jobs: progress.jobs, relapses }
}

fn relapse_in(run: &Run, reenable: &Reenable) -> Option<Relapse> {
    let failed = run.attempts.iter().find(|attempt| reenable.claim.failed(attempt))?;
    let signature = failed.failure.as_ref().map(|failure| failure.signature.clone());
    let signature = signature.filter(|signature| !signature.is_empty());
    let old = Some(reenable.old_signatures).filter(|old| !old.is_empty());
    Some(Relapse {
        job: run.job.key.clone(),
        at: run.job.started_at,
        url: run.job.url.clone(),
        test: failed.test.clone(),
        same_signature: signature.as_ref().zip(old).map(|(new, old)| old.contains(new)),
        signature,
    })
}

fn relapsed(last: &Relapse, failures: usize, rules: &WatchRules) -> (WatchState, String) {
    let (jobs, date, likeness) = (count(failures, "job"), last.at.date(), last.likeness());
    let why = format!("It has failed in {jobs} since the re-enable, last on {date}, {likeness}.");
    if failures >= rules.failures_to_disable as usize {
        (WatchState::DisableAgain, why)
    } else {
        (WatchState::Relapsed, why)
    }
}

fn without_failure(
    reenable: &Reenable,
    progress: Progress,
    now: Time,
    rules: &WatchRules,
) -> (WatchState, String) {
    let Reenable { claim, lane_jobs, .. } = *reenable;
    let days = now.days_since(reenable.at);
    let mut attempts = reenable.after.iter().flat_map(|run| &run.attempts).peekable();
    let named = attempts.peek().is_some();
    if attempts.any(|attempt| claim.ran(attempt)) {
        let why = if days < rules.days.into() {
            format!("Day {} of {}: {}.", days + 1, rules.days, evidence(progress))
        } else {
            format!("After {}, it needs more jobs: {}.", age(days), evidence(progress))
        };
        return (WatchState::Watching, why);
    }
    let overdue = lane_jobs > 0 && days >= rules.missing_after_days.into();
    if !reenable.has_lane {
        let why = format!("{} has no lane, so a relapse cannot be seen.", claim.target);
        (WatchState::CannotSee, why)
    } else if lane_jobs >= rules.missing_after_jobs || overdue {
        let how = if named { "was only skipped or not run" } else { "never showed up" };
        let jobs = count(lane_jobs, "job");
        (WatchState::Missing, format!("It {how} in the {jobs} with the re-enable."))
    } else {
        (WatchState::Watching, format!("No job has run it in {} since the re-enable.", age(days)))
    }
}

fn evidence(progress: Progress) -> String {
    format!("{}, {}%", count(progress.jobs, "clean job"), percent(progress))
}

#[cfg(test)]
mod tests;
