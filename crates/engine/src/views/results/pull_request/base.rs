//! What a pull request's base says about one test.

use unskip_model::{Code, Job, Outcome, State};
use unskip_store::results::{JobId, LaneId, SetAsideRecord, StoredJob, TestId};
use unskip_triage::{
    judgement::{self, Claim, Finding, Reason, judge},
    states::{Cause, Idle, JobMark, LaneJob, Mark, Role, Timeline},
};

use super::{Blame, seen::Failed};
use crate::{
    Project, Result,
    sources::{
        commit_index::CommitIndex,
        jobs::attempts_of,
        summaries::{last_words, load_lane, signature_in, target_of},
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

/// One test's jobs on the base.
pub(super) struct OnBase<'a> {
    pub project: &'a Project,
    pub base: &'a Timeline<'a>,
    pub test: TestId,
    pub window: &'a [JobMark],
}

impl OnBase<'_> {
    pub fn blame(
        &self,
        failure: &Failed<'_>,
        also_passed: bool,
        jobs: &[&StoredJob],
    ) -> Result<(Blame, String)> {
        Ok(match &failure.set_aside {
            Some((Cause::Infrastructure, why)) if failure.in_lost_job && !also_passed => {
                self.did_not_run(why)
            }
            // A change that breaks many tests looks just like an outage, until a rerun passes.
            Some((cause, why)) if *cause != Cause::Outage || also_passed => {
                (Blame::SetAside, format!("Set aside because {why}."))
            }
            _ if also_passed => (Blame::Flaky, "It also passed on the same code.".to_owned()),
            _ => self.blame_own_failure(failure.job, jobs)?,
        })
    }

    fn blame_own_failure(
        &self,
        stored: &StoredJob,
        jobs: &[&StoredJob],
    ) -> Result<(Blame, String)> {
        let Self { project, base, test, window } = *self;
        let Some(last) = self.last() else {
            let why = "Its base has no pass or failure of it on this lane.";
            return Ok((Blame::Unknown, why.to_owned()));
        };
        let (verdict, place) = (base.verdict(test, window), self.place(last));
        Ok(if verdict.state == State::Flaky {
            let (rules, failures) = (&project.settings.rules.states, self.own_failures(jobs)?);
            let sentence = verdict.sentence(rules);
            if failures >= rules.broken_attempts as usize {
                (
                    Blame::New,
                    format!(
                        "It failed all {failures} attempts, and is only flaky on the base. {sentence}"
                    ),
                )
            } else {
                (Blame::Flaky, format!("It is flaky on the base. {sentence}"))
            }
        } else if last.mark.is_failure() {
            let signature = |job| signature_in(project, job, test);
            let alike = signature(base.job(last.job).id)? == signature(stored.id)?;
            let manner = if alike { "" } else { ", but with another signature" };
            (Blame::OnBase, format!("Its base failed it too, {place}{manner}."))
        } else {
            (Blame::New, format!("Its base passed it {place}."))
        })
    }

    /// Its failed attempts in `jobs`, less those that were set aside.
    fn own_failures(&self, jobs: &[&StoredJob]) -> Result<usize> {
        let mut failures = 0;
        for stored in jobs {
            let records: Vec<SetAsideRecord<Cause>> = self.project.store.set_aside_in(stored.id)?;
            if !records.iter().any(|it| it.cause != Cause::Outage && it.tests.contains(self.test)) {
                let attempts = attempts_of(self.project, stored.id, &[self.test].into())?;
                failures += attempts.iter().filter(|it| it.outcome.is_failure()).count();
            }
        }
        Ok(failures)
    }

    /// `base_jobs` has the newest first.
    pub fn blame_unexpected_pass(&self, base_jobs: &[JobId]) -> Result<(Blame, String)> {
        let why = "It passed, but is marked as expected to fail.";
        for &job in base_jobs.iter().take(self.project.settings.rules.states.window as usize) {
            match attempts_of(self.project, job, &[self.test].into())?.last() {
                Some(it) if it.outcome == Outcome::Xpass => {
                    return Ok((Blame::OnBase, format!("{why} Its base did the same.")));
                }
                Some(_) => return Ok((Blame::New, format!("{why} Its base did not do that."))),
                None => {}
            }
        }
        Ok((Blame::Unknown, format!("{why} Its base has no result of it on this lane.")))
    }

    /// Nothing for a test that is not meant to pass here.
    pub fn blame_idle(
        &self,
        stored: &StoredJob,
        base_skips: bool,
    ) -> Result<Option<(Blame, String)>> {
        let (project, job) = (self.project, &stored.job);
        let attempts = attempts_of(project, stored.id, &[self.test].into())?;
        let has = |outcome| attempts.iter().any(|attempt| attempt.outcome == outcome);
        // An edit of the catalog turns tests off on purpose.
        let may_skip = base_skips || self.last().is_none() || job.code == Code::CatalogEdits;
        if has(Outcome::Xfail) || has(Outcome::Xpass) || (has(Outcome::Skip) && may_skip) {
            return Ok(None);
        }
        let (target, run) = (target_of(job), judgement::Observation::new(job, attempts));
        let words = || last_words(project, stored.id, self.test);
        let reason = match judge(&Claim::pull_request(&target), &run, &project.settings.rules.proof)
        {
            // A signature masks the name of the library.
            Finding::Nothing(Reason::DidNotRun(Some(_))) => Reason::DidNotRun(words()?),
            Finding::Nothing(Reason::Skipped(Some(_))) => Reason::Skipped(words()?),
            Finding::Nothing(reason) => reason,
            Finding::Passed | Finding::Failed => return Ok(None),
        };
        Ok(Some(self.did_not_run(&reason.to_string())))
    }

    pub fn did_not_run(&self, why: &str) -> (Blame, String) {
        let why = format!("No result: {why}.");
        let lull = self.base.verdict(self.test, self.window).finding.lull;
        match self.last() {
            _ if lull.is_some_and(|lull| lull.latest == Idle::CannotStart) => {
                (Blame::OnBase, format!("{why} Its base could not start it either."))
            }
            Some(last) if last.mark == Mark::Pass => {
                (Blame::DidNotRun, format!("{why} Its base passed it {}.", self.place(last)))
            }
            _ => (Blame::DidNotRun, why),
        }
    }

    fn last(&self) -> Option<&JobMark> {
        self.window.iter().rfind(|run| run.mark != Mark::SetAside)
    }

    fn place(&self, run: &JobMark) -> String {
        let job = self.base.job(run.job);
        match &job.commit {
            Some(commit) => format!("at {}", commit.short()),
            None => format!("on {}", job.started_at.date()),
        }
    }
}
