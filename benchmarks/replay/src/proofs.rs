//! What becomes of tests whose proofs are complete.
//!
//! A test is taken to be disabled when it fails, and its later jobs to be trials. Once a rule is met
//! it is enabled again, until its next failure.

use std::collections::{BTreeSet, HashMap};

use unskip_model::{Attempt, CommitId, CommitPlace, Job, JobOrigin, Outcome, Target};
use unskip_triage::{
    judgement::{Change, Claim, Observation, Scope},
    proof::{ProofRules, assess},
    states::{Attempts, TestId},
};

use crate::history::{self, Lane};

/// Enough independent passes to rule out a failure rate of 5% with a confidence of 95%.
const PLAIN_JOBS: usize = 59;

/// Given a test's runs and the one after which it was disabled, how many of them complete its proof.
pub type Rule = fn(&[Observation], usize) -> Option<usize>;

pub const RULES: [(&str, Rule); 3] = [
    ("59 clean jobs in a row", clean_jobs),
    ("`proof`, rate assumed", |runs, disabled| proof(&[], runs, disabled)),
    ("`proof`, rate from history", |runs, disabled| proof(&runs[..=disabled], runs, disabled)),
];

/// For each complete proof, the test's later runs. Tests that fail in just the same jobs count once.
pub fn after_proofs(lane: &Lane, rule: Rule) -> Vec<&[history::Outcome]> {
    let (jobs, mut patterns, mut found) = (jobs(lane), BTreeSet::new(), Vec::new());
    for (&test, outcomes) in &lane.runs {
        let failed = Vec::from_iter(outcomes.iter().filter(|it| it.failed).map(|it| it.job));
        if failed.is_empty() || !patterns.insert(failed) {
            continue;
        }
        let run = |outcome: &history::Outcome| {
            let (job, place) = &jobs[outcome.job];
            Observation {
                place: Some(*place),
                ..Observation::new(job, attempts(lane, test, *outcome))
            }
        };
        let (runs, mut enabled) = (Vec::from_iter(outcomes.iter().map(run)), 0);
        while let Some(wait) = outcomes[enabled..].iter().position(|it| it.failed)
            && let Some(proven) = rule(&runs, enabled + wait)
        {
            enabled = proven;
            found.push(&outcomes[enabled..]);
        }
    }
    found
}

fn clean_jobs(runs: &[Observation], disabled: usize) -> Option<usize> {
    let is_clean = |run: &Observation| run.attempts.iter().all(|it| it.outcome == Outcome::Pass);
    let start = runs[disabled..].windows(PLAIN_JOBS).position(|it| it.iter().all(is_clean))?;
    Some(disabled + start + PLAIN_JOBS)
}

fn proof(before: &[Observation], runs: &[Observation], disabled: usize) -> Option<usize> {
    let (rules, target, failed) = (ProofRules::default(), Target::from("gpu"), &runs[disabled]);
    let place = failed.place.map(|place| CommitPlace::first_parent(place.joined + 1));
    let change = Change::new(place, Some(failed.job.started_at));
    let claim = Claim::running(&target).within(Scope::Disable(change, Vec::new()), "");
    let most_passes = runs.iter().map(|run| run.attempts.len() as u32).max()?;
    let mut seen = disabled + 1;
    loop {
        let now = runs.get(seen - 1)?.job.started_at;
        let found = assess(&claim, before, &runs[disabled + 1..seen], now, &rules);
        if found.proof.complete {
            return Some(seen);
        }
        // No fewer jobs could complete it, so it need not be assessed after each.
        seen += found.progress.jobs_to_go(most_passes).max(1) as usize;
    }
}

/// A job with no cycle has a commit of its own. No history names its machines.
fn jobs(lane: &Lane) -> Vec<(Job, CommitPlace)> {
    let (mut positions, mut jobs) = (HashMap::new(), Vec::new());
    for job in &lane.jobs {
        let commit = job.commit.clone().unwrap_or_else(|| CommitId::from(job.id.to_string()));
        let next = positions.len() as u32;
        let place = CommitPlace::first_parent(*positions.entry(commit.clone()).or_insert(next));
        let job = Job::new(job.id.to_string(), JobOrigin::Ci, "main".into(), job.started_at);
        jobs.push((Job { commit: Some(commit), ..job }, place));
    }
    jobs
}

fn attempts(lane: &Lane, test: TestId, outcome: history::Outcome) -> Vec<Attempt> {
    let repeats = lane.jobs[outcome.job].repeats.get(&test).copied();
    let Attempts { failed, total } = repeats.unwrap_or(Attempts::one(outcome.failed));
    let attempt =
        |at| Attempt::new("test", if at < failed { Outcome::Fail } else { Outcome::Pass });
    (0..total).map(attempt).collect()
}

#[cfg(test)]
mod tests {
    use unskip_model::Time;
    use unskip_triage::states::{LaneJob, StateRules};

    use super::*;

    /// For each rule, how many nightly jobs are left after each proof.
    fn left(pattern: &str) -> [Vec<usize>; 3] {
        let job = |(day, letter)| {
            let mut job = LaneJob::new(day, Time::from_unix(day * 86_400));
            if letter == 'F' {
                job.failed.extend([0])
            } else {
                job.passed.insert(0)
            }
            job
        };
        let lane = Lane::new((0..).zip(pattern.chars()).map(job).collect(), &StateRules::default());
        RULES.map(|(_, rule)| after_proofs(&lane, rule).iter().map(|next| next.len()).collect())
    }

    #[test]
    fn a_proof_ends_at_the_first_job_that_completes_it() {
        let clean = ".".repeat(100);
        assert_eq!(left(&format!("FFF{clean}"))[0], [41]);
        assert_eq!(left(&format!("F{clean}"))[1], [41]);
        assert_eq!(left(&format!("F.F{clean}"))[1], [28], "a failed trial raises the bar");
        assert_eq!(left(&format!("F{clean}F{clean}"))[1], [142, 41]);
        assert_eq!(left(&format!("F{clean}"))[2], [86], "a test that always failed needs 14");
        assert!(left(&clean).iter().all(Vec::is_empty));
    }
}
