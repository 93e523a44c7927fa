//! Ends a trial: with a pull request of the tests that passed, or with nothing.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{
    DisableKey,
    trial::{Trial, TrialState, TrialTest},
};
use unskip_remote::github::PullState;

use super::{driver::Driver, observe::Observed, report, verdicts};
use crate::{
    Error, Project, Result, Task,
    actions::changes::{self, Destination, Preview, Remotes},
    sources::trial_records::{self, TrialView, lock},
};

/// What cancelling does on GitHub.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "TrialCleanup")]
pub enum Cleanup {
    /// Stops the runs, closes the pull request and deletes the branch.
    TakeDown,
    /// Nothing, and so it needs no network.
    Leave,
}

/// What [`finish`] would do, by the results that are stored. It reaches no host.
pub fn preview_finish(project: &Project, id: u32, task: &Task) -> Result<TrialEnding> {
    let mut trial = trial_records::numbered(&project.store, id)?;
    trial_records::require_open(&trial)?;
    verdicts::update(project, &mut trial)?;
    let (kept, dropped): (Vec<_>, _) = trial.tests.iter().cloned().partition(is_kept);
    let set = trial_records::enabling(&trial, &kept_by(&trial));
    let preview =
        (!kept.is_empty()).then(|| changes::preview(project, &set, Destination::PullRequest, task));
    Ok(TrialEnding { kept, dropped, preview: preview.transpose()? })
}

/// Drops the tests that failed or never ran, and marks the pull request ready for review. With no
/// test left, it closes the pull request. It reads the newest results first.
pub fn finish(project: &Project, id: u32, task: &Task) -> Result<TrialView> {
    let _lock = lock(&project.store, task)?;
    let trial = trial_records::numbered(&project.store, id)?;
    trial_records::require_open(&trial)?;
    let mut driver = Driver::new(project, trial, task)?;
    let (observed, _) = driver.observe()?;
    trial_records::require_open(&driver.trial)?;
    driver.finish(&observed)?;
    driver.report()?;
    Ok(driver.trial.into())
}

/// The evidence stays, and so does a branch that someone else has pushed to.
pub fn cancel(project: &Project, id: u32, cleanup: Cleanup, task: &Task) -> Result<TrialView> {
    const WHY: &str = "It was cancelled. Its results are kept.";
    let _lock = lock(&project.store, task)?;
    let mut trial = trial_records::numbered(&project.store, id)?;
    if trial.state == TrialState::Cancelled {
        return Ok(trial.into());
    }
    if cleanup == Cleanup::Leave {
        trial_records::require_open(&trial)?;
        trial.set_state(TrialState::Cancelled, WHY, project.now());
        project.store.save_trial(&trial)?;
        return Ok(trial.into());
    }
    let mut driver = Driver::new(project, trial, task)?;
    // A closed one may be what an interrupted cancellation left.
    if driver.trial.state.is_open() {
        driver.observe()?;
    }
    if driver.trial.state == TrialState::Merged {
        trial_records::require_open(&driver.trial)?;
    }
    driver.take_down(TrialState::Cancelled, WHY)?;
    driver.report()?;
    Ok(driver.trial.into())
}

/// Left open, they would keep their tests out of the next trial.
pub(crate) fn close_used_up(project: &Project, task: &Task) -> Result<()> {
    const WHY: &str = "Its jobs are over, and `prove` goes on from their results.";
    let is_due = |trial: &Trial| trial.is_used_up() && trial.state.is_open();
    // A turn that uses only labs does not wait for a sync's lock.
    if project.store.trials()?.iter().any(is_due) {
        let _lock = lock(&project.store, task)?;
        for mut trial in project.store.trials()?.into_iter().filter(is_due) {
            trial.set_state(TrialState::Closed, WHY, project.now());
            project.store.save_trial(&trial)?;
        }
    }
    Ok(())
}

fn is_kept(test: &TrialTest) -> bool {
    test.verdict.is_kept()
}

fn kept_by(trial: &Trial) -> Vec<DisableKey> {
    trial.tests.iter().filter(|test| is_kept(test)).map(|test| test.disable.clone()).collect()
}

impl Driver<'_> {
    pub(super) fn finish(&mut self, observed: &Observed) -> Result<()> {
        self.require_finishable(observed)?;
        let was_finished = matches!(self.trial.state, TrialState::Finishing | TrialState::InReview);
        self.fetch_base()?;
        self.trial.state = TrialState::Finishing;
        verdicts::update(self.project, &mut self.trial)?;
        let kept = kept_by(&self.trial);
        if kept.is_empty() {
            return self.take_down(TrialState::Closed, "No test passed, so none is re-enabled.");
        }
        if !was_finished {
            let set = trial_records::enabling(&self.trial, &kept);
            changes::require_comments_read(self.project, &set, self.task)?;
        }
        let is_current = self.trial.revisions.last().is_some_and(|newest| newest.enables == kept);
        if !was_finished || !is_current || observed.has_conflict() {
            if self.trial.head.is_none() {
                self.trial.head = Some(self.choose_head()?);
            }
            self.revise(kept, &report::dropped(&self.trial))?;
        }
        self.enter(
            TrialState::Finishing,
            "Finishing it was interrupted. Advance the trial to continue.",
        )?;
        self.push()?;
        let pull = self.publish(false)?;
        self.task.ask(self.remotes.github.mark_ready(&pull))?;
        self.enter(TrialState::InReview, "Its pull request is ready for review.")
    }

    fn require_finishable(&self, observed: &Observed) -> Result<()> {
        let (name, trial) = (self.trial.name(), &self.trial);
        if let Some(takeover) = &observed.takeover {
            return Err(Error::refused(format!("Unskip can no longer change {name}. {takeover}"))
                .with_hint("Cancel it, and re-enable what passed with `unskip enable --pr`. The evidence stays."));
        }
        if trial.tests.iter().all(|test| !is_kept(test)) && trial.candidates().next().is_some() {
            return Err(Error::refused(format!("no test of {name} has passed yet"))
                .with_hint("Wait for its run, or cancel it."));
        }
        if trial.runs.iter().any(|run| run.conclusion.is_some() && !run.is_read) {
            let why = format!("a log of {name} has not arrived, and could hold a failure");
            return Err(Error::refused(why).with_hint("Try again in a few minutes."));
        }
        Ok(())
    }

    pub(super) fn take_down(&mut self, state: TrialState, why: &str) -> Result<()> {
        let pull = self.find_pull()?;
        match self.takeover(pull.as_ref())? {
            Some(takeover) => self.task.warn(format!("{takeover} It is left as it is.")),
            None => {
                self.stop_runs()?;
                if let Some(pull) = pull.filter(|pull| pull.state == PullState::Open) {
                    self.remotes.close(&pull)?;
                }
                self.delete_branch()?;
            }
        }
        self.enter(state, why)
    }

    /// Stopping a run takes write access, which someone who works from a fork lacks.
    fn stop_runs(&self) -> Result<()> {
        let Remotes { github, repo, .. } = &self.remotes;
        for run in self.trial.runs.iter().filter(|run| run.conclusion.is_none()) {
            if let Err(error) = self.task.try_ask(github.cancel_run(repo, run.id))? {
                self.task
                    .warn(format!("Its run of {} could not be stopped: {error}", run.workflow));
            }
        }
        Ok(())
    }

    fn delete_branch(&self) -> Result<()> {
        let Some(head) = &self.trial.head else { return Ok(()) };
        match self.remotes.tip(head)?.filter(|tip| self.trial.made(tip)) {
            Some(tip) => {
                Ok(self.project.repo.delete_remote_branch(&self.remotes.head, head, &tip)?)
            }
            None => Ok(()),
        }
    }
}

/// What finishing a trial does.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct TrialEnding {
    pub kept: Vec<TrialTest>,
    pub dropped: Vec<TrialTest>,
    /// Absent if nothing is kept. The pull request is then closed.
    pub preview: Option<Preview>,
}
