//! Tells a pull request's new failures from those that its base already had.

use std::collections::BTreeMap;

use roaring::RoaringBitmap;
use serde::Serialize;
use ts_rs::TS;
use unskip_model::{Code, CommitId, Job, Lane, Outcome, State, TestName};
use unskip_store::results::{LaneId, SetAsideRecord, StoredJob, TestId};
use unskip_triage::{
    judgement::{self, Claim, Counts, Finding, Reason, job_counts, judge},
    states::{Cause, Idle, LaneJob, Mark, Role, Run, Timeline},
};

use super::{
    JobLink,
    counting::target_of,
    jobs::attempts_of,
    lane::load_lane,
    settle::settle_if_behind,
    silent::{self, Silent},
    summaries::{last_words, signature_in},
};
use crate::{Error, Project, Result, commit_index::CommitIndex};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct PullResults {
    pub number: u64,
    /// The commit that its newest job tested. Earlier pushes are left out.
    pub commit: Option<CommitId>,
    pub base_commit: Option<CommitId>,
    pub jobs: u32,
    /// The new ones first.
    pub failures: Vec<PullFailure>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct PullFailure {
    pub test: TestName,
    pub blame: Blame,
    pub why: String,
    pub signature: Option<String>,
    pub job: JobLink,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[ts(export)]
pub enum Blame {
    /// Its base passed it.
    New,
    /// It has no result of its own, so it may be hiding any failure.
    DidNotRun,
    /// Its base has no result to compare with.
    Unknown,
    Flaky,
    /// Its base failed it too.
    OnBase,
    SetAside,
}

impl Blame {
    /// Nothing shows that the pull request is not at fault.
    pub fn is_unexplained(self) -> bool {
        matches!(self, Self::New | Self::DidNotRun | Self::Unknown)
    }
}

pub fn compare_pull_request(project: &Project, number: u64) -> Result<PullResults> {
    settle_if_behind(project)?;
    let mut jobs = project.store.jobs_of_pull_request(number)?;
    let newest = jobs.last().map(|stored| stored.job.clone()).ok_or_else(|| {
        Error::input(format!("no job of pull request {number} is stored"))
            .with_hint("Run `unskip sync`. `unskip jobs` shows the jobs whose logs named no test.")
    })?;
    jobs.retain(|stored| stored.job.commit == newest.commit);

    let silent = silent::beside(project, &jobs)?;
    let mut by_lane = BTreeMap::<Option<&Lane>, (Vec<_>, Vec<_>)>::new();
    for stored in &jobs {
        by_lane.entry(stored.job.lane.as_ref()).or_default().0.push(stored);
    }
    for silent in &silent {
        by_lane.entry(silent.job.lane.as_ref()).or_default().1.push(silent);
    }
    let lanes = project.store.result_lanes()?;
    let mut failures = Vec::new();
    for (lane, (jobs, silent)) in by_lane {
        let lane = lanes.iter().find(|record| Some(&record.lane) == lane).map(|record| record.id);
        let pull = jobs.first().map_or(&newest, |stored| &stored.job);
        failures.extend(compare_lane(project, lane, pull, &jobs, &silent)?);
    }
    failures.sort_by(|one, other| (one.blame, &one.test).cmp(&(other.blame, &other.test)));
    let Job { commit, base_commit, .. } = newest;
    Ok(PullResults { number, commit, base_commit, jobs: jobs.len() as u32, failures })
}

/// What the pull request's jobs on one lane made of each test, each with the latest such job.
#[derive(Default)]
struct Seen<'a> {
    passed: RoaringBitmap,
    failed: BTreeMap<TestId, Failed<'a>>,
    /// Listed, with no pass or failure that counts.
    idle: BTreeMap<TestId, &'a StoredJob>,
}

struct Failed<'a> {
    job: &'a StoredJob,
    /// The cause, and the words for it.
    set_aside: Option<(Cause, String)>,
    /// The machine kept most of the job's tests from running.
    in_lost_job: bool,
}

impl<'a> Seen<'a> {
    fn add(&mut self, project: &Project, job: &'a StoredJob) -> Result<()> {
        let (sets, target) = (project.store.job_tests(job.id)?, target_of(&job.job));
        let Counts { passes, failures } =
            job_counts(&Claim::pull_request(&target), &job.job, &project.settings.rules.proof);
        let mut idle = sets.all_reported();
        if passes {
            self.passed |= &sets.passed | &sets.mixed;
            idle -= &self.passed;
        }
        if failures {
            let records: Vec<SetAsideRecord<Cause>> = project.store.set_aside_in(job.id)?;
            let lost = records.iter().filter(|it| it.cause == Cause::Infrastructure);
            let (lost, failed) =
                (lost.map(|it| it.tests.len()).sum::<u64>(), sets.failed | sets.mixed);
            let in_lost_job = 2 * lost > sets.passed.len() + failed.len();
            for test in failed {
                let record = records.iter().find(|record| record.tests.contains(test));
                let set_aside = record.map(|record| (record.cause, record.why.clone()));
                // A rerun on a bad machine does not take back a failure of the test's own.
                let has_own = self.failed.get(&test).is_some_and(|it| it.set_aside.is_none());
                if set_aside.is_none() || !has_own {
                    self.failed.insert(test, Failed { job, set_aside, in_lost_job });
                }
            }
        }
        self.idle.extend(idle.iter().map(|test| (test, job)));
        Ok(())
    }
}

fn compare_lane(
    project: &Project,
    lane: Option<LaneId>,
    pull: &Job,
    jobs: &[&StoredJob],
    silent: &[&Silent],
) -> Result<Vec<PullFailure>> {
    let mut seen = Seen::default();
    jobs.iter().try_for_each(|job| seen.add(project, job))?;
    let Seen { passed, failed, idle } = seen;
    let mut tests = RoaringBitmap::from_iter(idle.keys()) - &passed;
    tests.extend(failed.keys());
    if tests.is_empty() && silent.is_empty() {
        return Ok(Vec::new());
    }
    let rules = &project.settings.rules.states;
    let base = lane.map(|lane| base_jobs(project, lane, pull)).transpose()?.unwrap_or_default();
    let mut unnamed = BTreeMap::new();
    for &silent in silent {
        let missing = silent.tests(project, &base)? - &passed - &tests;
        unnamed.extend(missing.iter().map(|test| (test, silent)));
        tests |= missing;
    }
    let latest = base.iter().rev().take(rules.window as usize);
    let ever_skipped = latest.fold(RoaringBitmap::new(), |all, job| all | &job.skipped);
    let base = Timeline::new(base, rules);

    let mut found = Vec::new();
    for (test, window) in base.windows(&tests) {
        let on_base = OnBase { project, base: &base, test, window: &window };
        let (job, signature, verdict) = if let Some(silent) = unnamed.get(&test) {
            (silent.job.clone(), None, Some(on_base.did_not_run(silent.why)))
        } else {
            let (stored, verdict) = match failed.get(&test) {
                Some(it) => (it.job, Some(on_base.blame(it, passed.contains(test))?)),
                None => {
                    (idle[&test], on_base.blame_idle(idle[&test], ever_skipped.contains(test))?)
                }
            };
            (stored.job.clone().into(), signature_in(project, stored.id, test)?, verdict)
        };
        if let Some((blame, why)) = verdict {
            let test = project.store.test_name(test)?;
            found.push(PullFailure { test, blame, why, signature, job });
        }
    }
    Ok(found)
}

/// The branch's jobs up to the pull request's base commit; or, failing that, up to its time.
fn base_jobs(project: &Project, lane: LaneId, pull: &Job) -> Result<Vec<LaneJob>> {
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
struct OnBase<'a> {
    project: &'a Project,
    base: &'a Timeline<'a>,
    test: TestId,
    window: &'a [Run],
}

impl OnBase<'_> {
    fn blame(&self, failure: &Failed<'_>, also_passed: bool) -> Result<(Blame, String)> {
        Ok(match &failure.set_aside {
            Some((Cause::Infrastructure, why)) if failure.in_lost_job && !also_passed => {
                self.did_not_run(why)
            }
            // A change that breaks many tests looks just like an outage, until a rerun passes.
            Some((cause, why)) if *cause != Cause::Outage || also_passed => {
                (Blame::SetAside, format!("Set aside because {why}."))
            }
            _ if also_passed => (Blame::Flaky, "It also passed on the same code.".to_owned()),
            _ => self.blame_own_failure(failure.job)?,
        })
    }

    fn blame_own_failure(&self, stored: &StoredJob) -> Result<(Blame, String)> {
        let Self { project, base, test, window } = *self;
        let Some(last) = self.last() else {
            let why = "Its base has no pass or failure of it on this lane.";
            return Ok((Blame::Unknown, why.to_owned()));
        };
        let (verdict, place) = (base.verdict(test, window), self.place(last));
        Ok(if verdict.state == State::Flaky {
            let sentence = verdict.sentence(&project.settings.rules.states);
            (Blame::Flaky, format!("It is flaky on the base. {sentence}"))
        } else if last.mark.is_failure() {
            let signature = |job| signature_in(project, job, test);
            let alike = signature(base.job(last.job).id)? == signature(stored.id)?;
            let manner = if alike { "" } else { ", but with another signature" };
            (Blame::OnBase, format!("Its base failed it too, {place}{manner}."))
        } else {
            (Blame::New, format!("Its base passed it {place}."))
        })
    }

    /// Nothing for a test that is not meant to pass here.
    fn blame_idle(&self, stored: &StoredJob, base_skips: bool) -> Result<Option<(Blame, String)>> {
        let (project, job) = (self.project, &stored.job);
        let attempts = attempts_of(project, stored.id, &[self.test].into())?;
        let has = |outcome| attempts.iter().any(|attempt| attempt.outcome == outcome);
        // An edit of the catalog turns tests off on purpose.
        let may_skip = base_skips || self.last().is_none() || job.code == Code::CatalogEdits;
        if has(Outcome::Xfail) || has(Outcome::Xpass) || (has(Outcome::Skip) && may_skip) {
            return Ok(None);
        }
        let (target, run) = (target_of(job), judgement::Run::new(job, attempts));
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

    fn did_not_run(&self, why: &str) -> (Blame, String) {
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

    fn last(&self) -> Option<&Run> {
        self.window.iter().rfind(|run| run.mark != Mark::SetAside)
    }

    fn place(&self, run: &Run) -> String {
        let job = self.base.job(run.job);
        match &job.commit {
            Some(commit) => format!("at {}", commit.short()),
            None => format!("on {}", job.started_at.date()),
        }
    }
}
