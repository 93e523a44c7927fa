//! Looks for a relapse after a re-enable.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{
    JobKey, TestName, Time, keywords, settings,
    wording::{age, count},
};

use crate::{
    judgement::{self, Claim, Finding, Observation, Reason},
    proof::{ProofRules, Tally, percent},
    thresholds,
};

settings! {
    pub struct WatchRules {
        /// The least time for which a re-enable is watched, and after a relapse, watched again.
        pub days: u32 = 30,
        /// This many failing jobs offer the pull request that disables the test again.
        #[serde(deserialize_with = "thresholds::count")]
        pub failures_to_disable: u32 = 2,
        /// A test is missing once this many jobs of its lanes have not run it. Allow for shards.
        #[serde(deserialize_with = "thresholds::count")]
        pub missing_after_jobs: u32 = 8,
        /// It is also missing if any job has not, and none has for this long.
        pub missing_after_days: u32 = 3,
        /// Older re-enables are not followed.
        pub max_age_days: u32 = 180,
    }
}

keywords! { "kebab-case",
    /// From the most pressing to the least.
    WatchState {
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
}

impl WatchState {
    pub fn is_raised(self) -> bool {
        self <= Self::Missing
    }
}

/// A re-enable, and the jobs of its target on either side of it, oldest first.
pub struct Reenable<'a> {
    pub claim: Claim<'a>,
    pub at: Time,
    /// From before the disable.
    pub before: &'a [Observation<'a>],
    /// From the disable on.
    pub since: &'a [Observation<'a>],
    /// When the jobs of its lanes that contain the re-enable began, whether or not they name the test.
    pub lane_jobs: &'a [Time],
    pub has_lane: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "WatchVerdict")]
pub struct Verdict {
    pub state: WatchState,
    pub why: String,
    /// From 0 to 1.
    pub confidence: f64,
    /// Clean jobs since the re-enable or the last relapse.
    pub jobs: u32,
    pub relapses: Vec<Relapse>,
    /// It has no recent pass, so the state depends on [`Reenable::lane_jobs`].
    #[serde(skip)]
    pub may_be_missing: bool,
    /// It depends on the present only through the whole days since these times.
    #[serde(skip)]
    pub counts_days_from: Vec<Time>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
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
            Some(true) => "with the same error as before",
            Some(false) => "with a new error",
            None => "with an error that may be the old one or a new one",
        }
    }
}

pub fn verdict(reenable: &Reenable, now: Time, rules: &WatchRules, proof: &ProofRules) -> Verdict {
    let Reenable { claim, before, since, .. } = reenable;
    let tally_to = |end: usize| Tally::of(claim, before, &since[..end], None, proof);
    let start = |relapses: &[Relapse]| relapses.last().map_or(reenable.at, |relapse| relapse.at);
    let is_long_enough =
        |relapses: &[Relapse], at: Time| at.days_since(start(relapses)) >= rules.days.into();
    let (old_signatures, mut relapses, mut end) =
        (old_signatures(reenable), Vec::new(), since.len());
    for (index, run) in since.iter().enumerate() {
        if judgement::judge(claim, run, proof) != Finding::Failed {
            continue;
        }
        // A failure after the watch is over is news about a running test, not about the re-enable.
        if is_long_enough(&relapses, run.job.started_at) && tally_to(index).weakest().is_complete()
        {
            end = index;
            break;
        }
        relapses.extend(relapse_in(run, claim, &old_signatures));
    }

    let tally = tally_to(end);
    let is_held = is_long_enough(&relapses, now) && tally.weakest().is_complete();
    // Once the watch is over, a test that stops running is for its state to show.
    let until = if is_held { start(&relapses).plus_days(rules.days.into()) } else { now };
    let last_pass = tally.weakest().runs.last().map(|run| run.job.started_at);
    let may_be_missing = (is_held || relapses.is_empty())
        && last_pass.is_none_or(|at| until.days_since(at) >= rules.missing_after_days.into());
    let stopped =
        last_pass.filter(|_| may_be_missing).and_then(|at| stopped(reenable, &tally, at, rules));
    let (state, mut why) = if let Some(why) = stopped {
        (WatchState::Missing, why)
    } else if is_held {
        (
            WatchState::Held,
            format!("It has kept passing since the re-enable: {}.", evidence(&tally)),
        )
    } else if let Some(last) = relapses.last() {
        relapsed(last, relapses.len(), rules)
    } else {
        without_failure(reenable, &tally, now, rules)
    };
    let unplaced = tally.findings.iter().filter(|it| **it == Finding::Nothing(Reason::NoCommit));
    if let unplaced @ 1.. = unplaced.count() {
        why += &format!(
            " Left out because their commit is unknown: {}.",
            count(unplaced, "later job")
        );
    }
    let weakest = tally.weakest();
    let (confidence, jobs) = (weakest.progress.confidence(), weakest.runs.len() as u32);
    let counts_days_from = [reenable.at, start(&relapses)].into_iter().chain(last_pass).collect();
    Verdict { state, why, confidence, jobs, relapses, may_be_missing, counts_days_from }
}

/// Its lanes have gone on without it since its last pass.
fn stopped(
    reenable: &Reenable,
    tally: &Tally,
    last_pass: Time,
    rules: &WatchRules,
) -> Option<String> {
    let since = reenable.lane_jobs.iter().filter(|&&at| at > last_pass).count() as u32;
    let cause = last_reason(tally).map(|reason| format!(": {reason}")).unwrap_or_default();
    (since >= rules.missing_after_jobs).then(|| {
        format!("It has no pass in the {} since {}{cause}.", count(since, "job"), last_pass.date())
    })
}

fn last_reason<'a>(tally: &'a Tally) -> Option<&'a Reason> {
    let last = tally.findings.iter().rfind(|finding| !finding.is_beside_the_point());
    if let Some(Finding::Nothing(reason)) = last { Some(reason) } else { None }
}

/// Those of its failures up to the re-enable.
fn old_signatures<'a>(reenable: &Reenable<'a>) -> BTreeSet<&'a str> {
    let runs = reenable.before.iter().chain(reenable.since);
    let attempts =
        runs.filter(|run| run.job.started_at < reenable.at).flat_map(|run| &run.attempts);
    let failures = attempts.filter(|attempt| attempt.outcome.is_failure());
    failures.filter_map(|attempt| Some(attempt.failure.as_ref()?.signature.as_str())).collect()
}

fn relapse_in(
    run: &Observation,
    claim: &Claim,
    old_signatures: &BTreeSet<&str>,
) -> Option<Relapse> {
    let mut failures = run.attempts.iter().filter(|attempt| claim.failed(attempt));
    let failed = failures.find(|attempt| !run.set_aside.contains_key(&attempt.test))?;
    let signature = failed.failure.as_ref().map(|failure| failure.signature.clone());
    let signature = signature.filter(|signature| !signature.is_empty());
    let old = Some(old_signatures).filter(|old| !old.is_empty());
    Some(Relapse {
        job: run.job.key.clone(),
        at: run.job.started_at,
        url: run.job.url.clone(),
        test: failed.test.clone(),
        same_signature: signature.as_deref().zip(old).map(|(new, old)| old.contains(new)),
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
    tally: &Tally,
    now: Time,
    rules: &WatchRules,
) -> (WatchState, String) {
    let (claim, lane_jobs) = (&reenable.claim, reenable.lane_jobs.len() as u32);
    let days = now.days_since(reenable.at);
    if tally.findings.contains(&Finding::Passed) {
        let why = if days < rules.days.into() {
            format!("Day {} of {}: {}.", days + 1, rules.days, evidence(tally))
        } else {
            format!("After {}, it needs more jobs: {}.", age(days), evidence(tally))
        };
        return (WatchState::Watching, why);
    }
    let overdue = lane_jobs > 0 && days >= rules.missing_after_days.into();
    if !reenable.has_lane {
        let why = format!("{} has no lane, so a relapse cannot be seen.", claim.target);
        (WatchState::CannotSee, why)
    } else if lane_jobs >= rules.missing_after_jobs || overdue {
        let jobs = count(lane_jobs, "job");
        let why = match last_reason(tally) {
            Some(reason) => format!("It has no pass in the {jobs} with the re-enable: {reason}."),
            None => format!("It never showed up in the {jobs} with the re-enable."),
        };
        (WatchState::Missing, why)
    } else {
        (WatchState::Watching, format!("No job has run it since the re-enable, {} ago.", age(days)))
    }
}

fn evidence(tally: &Tally) -> String {
    let weakest = tally.weakest();
    let alone = if weakest.runs.is_empty() || weakest.has_pass_in_suite() {
        ""
    } else {
        ", none in CI's test order"
    };
    format!("{}{alone}, {}%", count(weakest.runs.len(), "clean job"), percent(weakest.progress))
}

#[cfg(test)]
mod tests;
