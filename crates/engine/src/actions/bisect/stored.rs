//! What CI has already seen of the test at each commit.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use unskip_model::{Attempt, CommitId, JobOrigin, Outcome, Target, TestName};
use unskip_triage::{
    judgement::{Claim, Finding, Observation, judge, speaks_for},
    states::Attempts,
};

use super::journal::ByCommit;
use crate::{
    Project, Result,
    sources::{
        jobs::{ALL_TIME, attempts_of},
        summaries,
    },
};

/// Only from lanes on which it has failed in `line`. Passes elsewhere may come from a machine that
/// cannot show the failure at all.
pub(super) fn stored_attempts(
    project: &Project,
    test: &TestName,
    target: &Target,
    line: &[CommitId],
) -> Result<ByCommit> {
    summaries::settle_if_behind(project)?;
    let (store, rules) = (&project.store, &project.settings.rules.proof);
    let (instances, line) = (summaries::instances(project, test)?, BTreeSet::from_iter(line));
    let mut by_lane = BTreeMap::<_, ByCommit>::new();
    if instances.is_empty() {
        return Ok(ByCommit::new());
    }
    for (id, tests) in store.jobs_reporting(&instances, ALL_TIME)? {
        let job = store.job(id)?;
        let Some(commit) = job.branch_commit().filter(|commit| line.contains(commit)) else {
            continue;
        };
        if job.origin == JobOrigin::Local || !speaks_for(&job, target, rules) {
            continue;
        }
        let is_set_aside = store.set_aside_in(id)?.iter().any(|it| !it.tests.is_disjoint(&tests));
        let run = Observation::new(&job, attempts_of(store, id, &tests)?);
        if !is_set_aside
            && !matches!(judge(&Claim::running(target), &run, rules), Finding::Nothing(_))
        {
            *by_lane.entry(job.lane.clone()).or_default().entry(commit.clone()).or_default() +=
                rounds(&run.attempts);
        }
    }
    let mut all = ByCommit::new();
    let failing = by_lane.into_values().filter(|lane| lane.values().any(|it| it.failed > 0));
    failing.flatten().for_each(|(commit, attempts)| *all.entry(commit).or_default() += attempts);
    Ok(all)
}

/// One attempt of each of a template's instances is one attempt of the template.
pub(super) fn rounds(attempts: &[Attempt]) -> Attempts {
    let ended = attempts.iter().filter(|it| it.outcome == Outcome::Pass || it.outcome.is_failure());
    let by_test = ended.map(|it| (&it.test, it.outcome.is_failure())).into_group_map();
    // An instance that stops at its first failure ends the count for all.
    let ends = by_test.values().filter(|own| own.contains(&true)).map(Vec::len);
    let total = ends.min().or(by_test.values().map(Vec::len).min()).unwrap_or_default();
    let has_failed = |round: &usize| by_test.values().any(|own| own.get(*round) == Some(&true));
    Attempts { failed: (0..total).filter(has_failed).count() as u32, total: total as u32 }
}
