//! Compares a push with its base on one lane.

use std::collections::BTreeMap;

use roaring::RoaringBitmap;
use unskip_model::{Job, Outcome};
use unskip_store::{
    Store,
    results::{LaneId, StoredJob, TestId},
};
use unskip_triage::{blame::OnBase, states::Timeline};

use super::{
    Blame, PullFailure,
    base::{base_jobs, blame_failure, blame_idle, blame_pass},
    gaps::{Gap, Kind},
    seen::Seen,
};
use crate::{Project, Result, sources::summaries::signature_in, views::results::JobLink};

pub(super) fn compare_lane(
    project: &Project,
    lane: Option<LaneId>,
    pull: &Job,
    jobs: &[&StoredJob],
    gaps: &[&Gap],
) -> Result<Vec<PullFailure>> {
    let Project { store, settings, .. } = project;
    let mut seen = Seen::default();
    jobs.iter().try_for_each(|job| seen.add(store, settings, job))?;
    let Seen { passed, failed, idle } = seen;
    let surprises = unexpected_passes(store, jobs, gaps)?;
    let mut tests = RoaringBitmap::from_iter(idle.keys()) - &passed;
    tests.extend(failed.keys().chain(surprises.keys()));
    if tests.is_empty() && gaps.is_empty() {
        return Ok(Vec::new());
    }
    let rules = &settings.rules.states;
    let base = lane.map(|lane| base_jobs(project, lane, pull)).transpose()?.unwrap_or_default();
    let listed = &passed | &tests;
    let missing = gaps.iter().map(|gap| Ok(gap.tests(store, &base)? - &listed));
    let missing = missing.collect::<Result<Vec<_>>>()?;
    let latest = base.iter().rev().take(rules.window as usize);
    let ever_skipped = latest.fold(RoaringBitmap::new(), |all, job| all | &job.skipped);
    let newest_first: Vec<_> = base.iter().rev().map(|job| job.id).collect();
    let base = Timeline::new(base, rules);
    let row = |test, job: JobLink, signature, (blame, why)| -> Result<_> {
        let test = store.test_name(test)?;
        Ok(PullFailure { test, whole_job: false, blame, why, signature, job })
    };

    let mut found = Vec::new();
    for (test, window) in base.windows(&tests) {
        let on_base = OnBase { base: &base, test, window: &window };
        let (stored, verdict) = match (failed.get(&test), surprises.get(&test)) {
            (Some(it), _) => (
                it.job,
                Some(blame_failure(store, settings, &on_base, it, passed.contains(test), jobs)?),
            ),
            (_, Some(&stored)) => (stored, Some(blame_pass(store, settings, test, &newest_first)?)),
            _ => (
                idle[&test],
                blame_idle(store, settings, &on_base, idle[&test], ever_skipped.contains(test))?,
            ),
        };
        if let Some(verdict) = verdict {
            let signature = signature_in(store, stored.id, test)?;
            found.push(row(test, stored.job.clone().into(), signature, verdict)?);
        }
    }
    let mut named = RoaringBitmap::new();
    for (gap, missing) in gaps.iter().zip(missing) {
        let has_row = |found: &[PullFailure], fits: fn(Blame) -> bool| {
            found.iter().any(|it| it.job.key == gap.job.key && fits(it.blame))
        };
        if gap.kind == Kind::Explained || (gap.kind == Kind::Red && has_row(&found, |_| true)) {
            continue;
        }
        for (test, window) in base.windows(&(&missing - &named)) {
            let on_base = OnBase { base: &base, test, window: &window };
            found.push(row(
                test,
                gap.job.clone(),
                None,
                on_base.did_not_run(&format!("its job {}", gap.why)),
            )?);
        }
        named |= missing;
        if gap.kind != Kind::Quiet && !has_row(&found, |blame| blame == Blame::DidNotRun) {
            found.push(gap.as_failure());
        }
    }
    Ok(found)
}

/// Those that turned a job red. It is up to the test runner whether they do.
fn unexpected_passes<'a>(
    store: &Store,
    jobs: &[&'a StoredJob],
    gaps: &[&Gap],
) -> Result<BTreeMap<TestId, &'a StoredJob>> {
    let mut found = BTreeMap::new();
    for &stored in jobs {
        if gaps.iter().any(|gap| gap.kind != Kind::Quiet && gap.job.key == stored.job.key) {
            let detailed = store.job_tests(stored.id)?.detailed;
            let attempts = store.attempts(stored.id, &detailed)?.into_iter();
            found.extend(
                attempts
                    .filter(|it| it.attempt.outcome == Outcome::Xpass)
                    .map(|it| (it.test, stored)),
            );
        }
    }
    Ok(found)
}
