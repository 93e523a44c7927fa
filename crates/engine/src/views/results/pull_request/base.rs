//! What a pull request's base says about one test.

use unskip_model::Job;
use unskip_store::{
    Store,
    results::{JobId, LaneId, StoredJob, TestId},
};
use unskip_triage::{
    blame::{Judged, OnBase, unexpected_pass},
    judgement::{Observation, Reason},
    states::{Cause, LaneJob, Role},
};

use super::seen::Failed;
use crate::{
    Project, Result,
    project::settings::Settings,
    sources::{
        commit_index::CommitIndex,
        jobs::attempts_of,
        summaries::{last_words, load_lane, signature_in},
    },
};

/// The branch's jobs up to the pull request's base commit; or, failing that, up to its time.
pub(super) fn base_jobs(project: &Project, lane: LaneId, pull: &Job) -> Result<Vec<LaneJob>> {
    let (mut jobs, _) = load_lane(project, lane, &pull.branch)?;
    // A trial's jobs count for the branch, but are no base for themselves.
    let is_own = |job: &LaneJob| pull.commit.is_some() && job.commit == pull.commit;
    jobs.retain(|job| !matches!(job.role, Role::Pull(_)) && !is_own(job));
    let base = pull.base_commit.as_ref();
    let commits = CommitIndex::stored(&project.store, &pull.branch);
    let position = base.map(|commit| commits.position(commit)).transpose()?.flatten();
    let is_base = |job: &LaneJob| base.is_some() && job.commit.as_ref() == base;
    let until = jobs.iter().find(|job| is_base(job)).map_or(pull.started_at, |job| job.started_at);
    jobs.retain(|job| match job.position.zip(position) {
        Some((own, base)) => own <= base,
        None => is_base(job) || job.started_at <= until,
    });
    Ok(jobs)
}

pub(super) fn blame_failure(
    store: &Store,
    settings: &Settings,
    on_base: &OnBase,
    failure: &Failed,
    also_passed: bool,
    jobs: &[&StoredJob],
) -> Result<Judged> {
    let signature = |job| signature_in(store, job, on_base.test);
    match on_base.excuse(failure.set_aside.as_ref(), failure.in_lost_job, also_passed) {
        Some(excused) => Ok(excused),
        None => on_base.own_failure(
            &settings.rules.states,
            || own_failures(store, on_base.test, jobs),
            |base| Ok(signature(base.id)? == signature(failure.job.id)?),
        ),
    }
}

/// A test's failed attempts in `jobs`, less those that were set aside.
fn own_failures(store: &Store, test: TestId, jobs: &[&StoredJob]) -> Result<usize> {
    let mut failures = 0;
    for stored in jobs {
        let records = store.set_aside_in(stored.id)?;
        if !records.iter().any(|it| it.cause != Cause::Outage && it.tests.contains(test)) {
            let attempts = attempts_of(store, stored.id, &[test].into())?;
            failures += attempts.iter().filter(|it| it.outcome.is_failure()).count();
        }
    }
    Ok(failures)
}

/// `base_jobs` has the newest first.
pub(super) fn blame_pass(
    store: &Store,
    settings: &Settings,
    test: TestId,
    base_jobs: &[JobId],
) -> Result<Judged> {
    for &job in base_jobs.iter().take(settings.rules.states.window as usize) {
        if let Some(last) = attempts_of(store, job, &[test].into())?.last() {
            return Ok(unexpected_pass(Some(last.outcome)));
        }
    }
    Ok(unexpected_pass(None))
}

pub(super) fn blame_idle(
    store: &Store,
    settings: &Settings,
    on_base: &OnBase,
    stored: &StoredJob,
    base_skips: bool,
) -> Result<Option<Judged>> {
    let run = Observation::new(&stored.job, attempts_of(store, stored.id, &[on_base.test].into())?);
    let words = || last_words(store, stored.id, on_base.test);
    let reason = match on_base.why_idle(&run, base_skips, &settings.rules.proof) {
        // A signature masks the name of the library.
        Some(Reason::DidNotRun(Some(_))) => Some(Reason::DidNotRun(words()?)),
        Some(Reason::Skipped(Some(_))) => Some(Reason::Skipped(words()?)),
        reason => reason,
    };
    Ok(reason.map(|reason| on_base.did_not_run(&reason.to_string())))
}
