//! Starts a trial, once.

use unskip_model::{
    trial::{TrialRequest, TrialState, TrialVerdict, TrialWay},
    wording,
};

use super::{driver::Driver, launch, plan, verdicts, workflow};
use crate::{
    Error, Project, Result, Task,
    sources::trial_records::{TrialView, lock},
    views::{board, meeting},
};

const PREFACE: &str = "> **This is a trial: do not merge it yet.** It turns tests on so that CI runs \
    them. A comment below keeps the evidence, and tests that fail or never run will be dropped.";

/// Asked again for the same disables, it carries on with the trial that is open, which takes a
/// new budget or ticket to report to.
pub fn start(project: &Project, request: &TrialRequest, task: &Task) -> Result<TrialView> {
    let _lock = lock(&project.store, task)?;
    let trial = plan::checked(project, request)?;
    let is_new = project.store.trials()?.iter().all(|known| known.id != trial.id);
    let mut driver = Driver::new(project, trial, task)?;
    if is_new {
        driver.prepare()?;
    }
    driver.advance()?;
    let trial = driver.trial;
    let tests = wording::count(trial.tests.len(), "disable");
    let (text, url) = (format!("Started {}, of {tests}", trial.name()), trial.url());
    meeting::record(project, meeting::Milestone { text, url, subjects: Vec::new() })?;
    Ok(trial.into())
}

impl Driver<'_> {
    /// Whatever can be refused is refused here, before the trial is stored.
    fn prepare(&mut self) -> Result<()> {
        let (project, way) = (self.project, self.trial.request.way);
        let disables = self.trial.request.disables.clone();
        self.fetch_base()?;
        board::disables_named(project, &disables)?;
        plan::require_lane(project, &self.trial)?;
        if way == TrialWay::Dispatch && self.remotes.fork.is_some() {
            return Err(Error::refused("GitHub cannot dispatch a workflow on a fork's branch")
                .with_hint("Start the trial by pull request."));
        }
        if way == TrialWay::Prebuilt {
            workflow::require_committed(project, &self.trial.branch)?;
        } else {
            self.trial.head = Some(self.choose_head()?);
            self.revise(disables, PREFACE)?;
        }
        self.trial.launches =
            launch::first(project, &self.trial, &verdicts::proofs(project, &self.trial)?);
        verdicts::update(project, &mut self.trial)?;
        self.save()
    }

    /// Puts up the branch and the pull request, as far as the trial's way has them.
    pub(super) fn push_and_open(&mut self) -> Result<()> {
        if self.trial.head.is_some() {
            self.push()?;
        }
        if self.trial.request.way == TrialWay::PullRequest {
            self.publish(self.project.settings.trials.draft)?;
        }
        self.enter(TrialState::Running, "CI has not started yet.")
    }

    /// A pull request with a conflict starts no workflow.
    pub(super) fn rebuild(&mut self) -> Result<()> {
        self.fetch_base()?;
        verdicts::update(self.project, &mut self.trial)?;
        let left = self.trial.tests.iter().filter(|test| test.verdict != TrialVerdict::Gone);
        let left: Vec<_> = left.map(|test| test.disable.clone()).collect();
        if left.is_empty() {
            return self.take_down(TrialState::Closed, "None of its tests is disabled any more.");
        }
        self.revise(left, PREFACE)?;
        self.enter(
            TrialState::Starting,
            "Rebuilding it was interrupted. Advance the trial to continue.",
        )
    }
}
