//! What a trial should do next, given what was observed.

use std::collections::{BTreeMap, HashMap};

use unskip_model::{
    Job, Time,
    trial::{Launch, OrderState, TrialRun, TrialState, TrialVerdict, TrialWay},
    wording,
};
use unskip_remote::github::{NoRerun, PullState, Run};
use unskip_store::records;
use unskip_triage::proof::next_sitting;

use super::{driver::Driver, launch, observe::Observed};
use crate::{Result, sources::jobs};

/// After this many orders for the same thing have come to nothing, it takes a person.
const MAX_LOST: u32 = 3;

pub(super) enum Step {
    /// There is nothing to ask of GitHub.
    Idle(TrialState, String),
    ResumeStart,
    ResumeFinish,
    /// Makes the edits again on the base as it is now.
    Rebuild,
    Launch(Launch),
    Repeat(Box<Repeat>),
}

pub(super) struct Repeat {
    pub account: String,
    pub job: Job,
    pub how: How,
}

pub(super) enum How {
    Rerun { run: u64, attempt: u32 },
    Dispatch(Launch),
}

impl Step {
    pub fn shown(&self, refusal: Option<&str>) -> (TrialState, String) {
        let (state, why) = match (self, refusal) {
            (Self::Idle(state, why), _) => return (*state, why.clone()),
            (Self::ResumeStart, _) => (TrialState::Starting, "Starting it was interrupted."),
            (Self::ResumeFinish, _) => (TrialState::Finishing, "Finishing it was interrupted."),
            (_, Some(refusal)) => return (TrialState::Stuck, refusal.to_owned()),
            (Self::Rebuild, _) => (TrialState::Running, "A conflict keeps CI from starting."),
            _ => (TrialState::Running, "Its next job is due."),
        };
        (state, format!("{why} Advance the trial to continue."))
    }

    fn waiting(why: impl Into<String>) -> Self {
        Self::Idle(TrialState::Running, why.into())
    }

    fn stuck(why: impl Into<String>) -> Self {
        Self::Idle(TrialState::Stuck, why.into())
    }
}

impl Observed {
    pub fn has_conflict(&self) -> bool {
        self.pull.as_ref().is_some_and(|pull| pull.mergeable == Some(false))
    }
}

impl Driver<'_> {
    pub(super) fn next_step(&self, observed: &Observed) -> Result<Step> {
        if let Some(pull) = observed.pull.as_ref().filter(|pull| pull.state == PullState::Closed) {
            return Ok(match pull.merged_at {
                Some(_) => Step::Idle(
                    TrialState::Merged,
                    "It was merged, and the watch has taken over.".into(),
                ),
                None => Step::Idle(
                    TrialState::Closed,
                    "Its pull request was closed without a merge.".into(),
                ),
            });
        }
        if self.trial.state == TrialState::InReview {
            return Ok(Step::Idle(TrialState::InReview, self.review_note(observed)));
        }
        if let Some(takeover) = &observed.takeover {
            return Ok(Step::stuck(format!(
                "{takeover} Unskip no longer writes to the branch. Its evidence so far stands."
            )));
        }
        match self.trial.state {
            TrialState::Starting => Ok(Step::ResumeStart),
            TrialState::Finishing => Ok(Step::ResumeFinish),
            _ => match self.launch_due().or_else(|| self.wait_for_ci(observed)) {
                Some(step) => Ok(step),
                None => self.repeat_or_conclude(observed),
            },
        }
    }

    fn review_note(&self, observed: &Observed) -> String {
        let enabled = self.trial.revisions.last().map_or(&[][..], |it| &it.enables);
        let fell =
            self.trial.tests.iter().filter(|test| {
                test.verdict == TrialVerdict::Failed && enabled.contains(&test.disable)
            });
        match wording::list(fell.map(|test| &test.disable.test)) {
            names if !names.is_empty() => {
                format!(
                    "Do not merge it: {names} failed since. Finish the trial again to drop that."
                )
            }
            _ if observed.has_conflict() => {
                format!("It conflicts with {}. Finish it again to fix that.", self.trial.branch)
            }
            _ => "Its pull request is ready for review.".to_owned(),
        }
    }

    fn launch_due(&self) -> Option<Step> {
        let orders = |launch: &Launch, state| self.trial.orders_for(&launch.account(), state);
        let is_due =
            |it: &&Launch| orders(it, OrderState::Started) + orders(it, OrderState::Pending) == 0;
        let launch = self.trial.launches.iter().find(is_due)?;
        Some(match orders(launch, OrderState::Lost) {
            MAX_LOST.. => Step::stuck(format!(
                "{} was dispatched {MAX_LOST} times, and no run started.",
                launch.workflow
            )),
            _ => Step::Launch(launch.clone()),
        })
    }

    fn wait_for_ci(&self, observed: &Observed) -> Option<Step> {
        let trial = &self.trial;
        let newest = trial.revisions.last().map(|revision| &revision.commit);
        let of_newest = || observed.runs.iter().filter(|run| Some(&run.head_sha) == newest);
        if of_newest().any(|run| run.conclusion.as_deref() == Some("action_required")) {
            return Some(Step::stuck("Its run waits for a maintainer to approve it."));
        }
        if trial.request.way == TrialWay::PullRequest && of_newest().next().is_none() {
            return Some(self.without_run(observed));
        }
        if trial.has_pending_order() {
            return Some(Step::waiting(
                "GitHub has been asked for a job, and does not show it yet.",
            ));
        }
        // A log that is late may hold a failure, so nothing is repeated before it has been read.
        let unread = trial.runs.iter().find(|run| !run.is_read)?;
        Some(Step::waiting(match unread.conclusion {
            None => format!("{} is running.", unread.workflow),
            Some(_) => format!("GitHub has no log of {} yet.", unread.workflow),
        }))
    }

    fn without_run(&self, observed: &Observed) -> Step {
        let seconds = self.project.settings.trials.start_seconds();
        let (minutes, due) =
            (seconds / 60, self.trial.pushed_at.map(|at| at.plus_seconds(seconds)));
        if observed.has_conflict() {
            Step::Rebuild
        } else if due.is_none_or(|due| self.project.now() < due) {
            Step::waiting("CI has not started yet.")
        } else {
            Step::stuck(format!(
                "No run started within {minutes} minutes. The workflow may skip drafts \
                 (`trials.draft`), need a label (`trials.labels`), or be missing from `ci`."
            ))
        }
    }

    /// Shards take turns, so that every instance of a template and every GPU family gets passes.
    fn repeat_or_conclude(&self, observed: &Observed) -> Result<Step> {
        let (mut repeats, mut limit) = (Vec::new(), None);
        for key in &observed.worth_repeating {
            let job = jobs::job(&self.project.store, key)?.filter(|job| self.trial.built(job));
            let run = self
                .trial
                .run_of(key)
                .and_then(|own| observed.runs.iter().find(|it| it.id == own.id));
            let Some((job, run)) = job.zip(run) else { continue };
            match self.repeat_of(job, run)? {
                Ok(repeat) => repeats.push(repeat),
                Err(reached) => limit = Some(reached),
            }
        }
        let orders = |repeat: &Repeat, state| self.trial.orders_for(&repeat.account, state);
        repeats.retain(|repeat| orders(repeat, OrderState::Started) + 1 < self.trial.budget);
        let too_early = too_early(&repeats, self.project.now());
        repeats.retain(|repeat| !too_early.contains_key(&repeat.account));
        Ok(match repeats.into_iter().min_by_key(|repeat| orders(repeat, OrderState::Started)) {
            Some(repeat) if self.keeps_losing(&repeat.account) => Step::stuck(format!(
                "{} was asked for {MAX_LOST} times, and did not start.",
                repeat.account
            )),
            Some(repeat) => Step::Repeat(Box::new(repeat)),
            None => match too_early.values().min() {
                Some(due) => Step::waiting(format!(
                    "Its next job is due at {}: jobs on one machine must start an hour apart.",
                    due.minute()
                )),
                None => self.conclusion(limit, self.has_read_a_log(observed)?),
            },
        })
    }

    fn keeps_losing(&self, account: &str) -> bool {
        let orders = self.trial.orders.iter().rev().filter(|order| order.account == account);
        orders.take_while(|order| order.state == OrderState::Lost).count() >= MAX_LOST as usize
    }

    /// A fork's branch cannot be dispatched.
    fn repeat_of(&self, job: Job, run: &Run) -> Result<Result<Repeat, NoRerun>> {
        let lane = job.lane.as_ref().filter(|_| self.remotes.fork.is_none());
        let repeater =
            lane.map(|lane| launch::repeater(&self.project.settings, &lane.target)).transpose()?;
        Ok(match repeater.flatten().zip(lane) {
            Some((launch, lane)) => Ok(Repeat {
                account: format!("{} on {lane}", launch.workflow),
                how: How::Dispatch(launch::repeating(launch, &job, run.id)),
                job: job.clone(),
            }),
            None => run.reruns_left(self.project.now()).map(|_| Repeat {
                how: How::Rerun { run: run.id, attempt: run.run_attempt.unwrap_or(1) },
                account: job.name.clone(),
                job: job.clone(),
            }),
        })
    }

    /// A run that skips all its test jobs still ends in success.
    fn has_read_a_log(&self, observed: &Observed) -> Result<bool> {
        let store = &self.project.store;
        for run in &observed.runs {
            // Only a pull request's runs have their jobs noted.
            let Some(endings) = store.get(records::endings(run.id))? else { return Ok(true) };
            for job in endings.jobs {
                if store.ci_download(&job.key)?.is_some() {
                    return Ok(true);
                }
            }
        }
        Ok(observed.runs.is_empty())
    }

    fn conclusion(&self, limit: Option<NoRerun>, has_read_a_log: bool) -> Step {
        let any = |verdict| self.trial.tests.iter().any(|test| test.verdict == verdict);
        let is_broken = |run: &TrialRun| run.conclusion.as_deref() != Some("success");
        let why = match limit {
            Some(limit) => format!("GitHub allows no more repeats: {limit}."),
            None if any(TrialVerdict::Passing) => "Its budget is spent.".to_owned(),
            None if any(TrialVerdict::Proven) => "Every test that passes is proven.".to_owned(),
            None if !any(TrialVerdict::Failed) && self.trial.runs.iter().any(is_broken) => {
                return Step::stuck(
                    "Its run failed or was cancelled before any of its tests ran. Re-run it on \
                     GitHub, or cancel the trial.",
                );
            }
            None if !any(TrialVerdict::Failed) && !has_read_a_log => {
                return Step::stuck(
                    "CI ran no test job for it. The workflow may skip drafts (`trials.draft_labels`), \
                     or need a label (`trials.labels`). Add that, and re-run all its jobs on GitHub.",
                );
            }
            None => "No test is left to repeat.".to_owned(),
        };
        Step::Idle(
            TrialState::Concluded,
            format!("{why} Finishing it keeps the tests that passed."),
        )
    }
}

/// The accounts whose next job would earn little if it started now, each with its time.
fn too_early(repeats: &[Repeat], now: Time) -> HashMap<String, Time> {
    let mut jobs = HashMap::<_, BTreeMap<_, _>>::new();
    for Repeat { account, job, .. } in repeats {
        jobs.entry(account).or_default().insert((job.started_at, &job.key), job);
    }
    let due = |(account, jobs): (&String, BTreeMap<_, &Job>)| {
        let due = next_sitting(&Vec::from_iter(jobs.into_values()))?;
        (due > now).then(|| (account.clone(), due))
    };
    jobs.into_iter().filter_map(due).collect()
}
