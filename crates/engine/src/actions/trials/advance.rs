//! Takes a trial's next step. This, and no sync, is what spends GPU time.

use unskip_model::{
    JobKey,
    trial::{Launch, Order, OrderKind, OrderState, Trial, TrialState},
};
use unskip_remote::github::{self, RunJob};

use super::{
    driver::Driver,
    next::{How, Repeat, Step},
};
use crate::{
    Error, ErrorKind, Project, Result, Task,
    sources::trial_records::{self, TrialView, lock},
};

/// Advances one trial, or every open one. What holds one of them up is in its `problem`.
pub fn advance(project: &Project, id: Option<u32>, task: &Task) -> Result<Vec<TrialView>> {
    let _lock = lock(&project.store, task)?;
    let trials = match id {
        Some(id) => vec![trial_records::numbered(&project.store, id)?],
        None => project.store.trials()?.into_iter().filter(|it| it.state.is_open()).collect(),
    };
    advance_each(project, trials, task)
}

/// The open ones that this user started. If every teammate's window advanced them all, each would
/// spend the whole budget.
pub fn advance_own(project: &Project, task: &Task) -> Result<Vec<TrialView>> {
    let _lock = lock(&project.store, task)?;
    let (mut trials, user) = (project.store.trials()?, project.user());
    trials.retain(|trial| trial.state.is_open() && trial.started_by == user);
    advance_each(project, trials, task)
}

fn advance_each(project: &Project, trials: Vec<Trial>, task: &Task) -> Result<Vec<TrialView>> {
    let advanced = |trial: Trial| {
        if !trial.state.is_open() {
            return Ok(trial.into());
        }
        let id = trial.id;
        match Driver::new(project, trial, task).and_then(|mut driver| driver.advance()) {
            Err(error) if error.kind == ErrorKind::Cancelled => Err(error),
            done => Ok(TrialView {
                problem: done.err(),
                ..trial_records::numbered(&project.store, id)?.into()
            }),
        }
    };
    trials.into_iter().map(advanced).collect()
}

impl Driver<'_> {
    /// Takes steps until the trial has to wait, and then tells those who follow it.
    pub(super) fn advance(&mut self) -> Result<()> {
        let mut may_rebuild = true;
        let outcome = loop {
            let (observed, step) = self.observe()?;
            let taken = match step {
                Step::Idle(..) => break Ok(()),
                // GitHub takes a moment to see that a conflict is gone.
                Step::Rebuild if !std::mem::take(&mut may_rebuild) => break Ok(()),
                Step::Rebuild => self.rebuild(),
                Step::ResumeStart => self.push_and_open(),
                Step::ResumeFinish => self.finish(&observed),
                Step::Launch(launch) => self.dispatch(launch.account(), launch, None),
                Step::Repeat(repeat) => self.repeat(*repeat),
            };
            if taken.is_err() || !self.trial.state.is_open() {
                break taken;
            }
        };
        outcome.and(self.report())
    }

    fn repeat(&mut self, Repeat { account, job, how }: Repeat) -> Result<()> {
        let (run, attempt) = match how {
            How::Dispatch(launch) => return self.dispatch(account, launch, Some(job.key)),
            How::Rerun { run, attempt } => (run, attempt),
        };
        let jobs = self.remotes.ask(|github, repo| github.jobs(repo, run))?;
        let latest = jobs.iter().rfind(|it: &&RunJob| it.name == account).ok_or_else(|| {
            Error::unavailable(format!("GitHub no longer lists the job {account}"))
        })?;
        self.note_order(account, OrderKind::Rerun { run, attempt })?;
        let reply =
            self.task.try_ask(self.remotes.github.rerun_job(&self.remotes.repo, latest.id))?;
        self.take_reply(reply).map(drop)
    }

    fn dispatch(&mut self, account: String, launch: Launch, repeats: Option<JobKey>) -> Result<()> {
        let earlier = self.runs_like(&launch)?.iter().map(|run| run.id).collect();
        let dispatch = self.dispatch_of(&launch);
        self.note_order(account, OrderKind::Dispatch { launch, earlier, repeats })?;
        let reply = self.task.try_ask(self.remotes.github.dispatch(&dispatch))?;
        if let Some(run) = self.take_reply(reply)?.flatten() {
            self.claim(self.trial.orders.len() - 1, run);
        }
        self.save()
    }

    fn note_order(&mut self, account: String, kind: OrderKind) -> Result<()> {
        self.task.check()?;
        self.task.progress(&format!("Asking for {account}"), 0, None);
        self.trial.refusal = None;
        self.trial.orders.push(Order {
            at: self.project.now(),
            account,
            kind,
            state: OrderState::Pending,
        });
        self.save()
    }

    /// An order whose outcome is unknown stays pending, until its run shows or its time is up.
    fn take_reply<T>(&mut self, reply: github::Result<T>) -> Result<Option<T>> {
        let error = match reply {
            Ok(value) => return Ok(Some(value)),
            Err(error) if error.is_transient() => return Ok(None),
            Err(error @ github::Error::Unexpected { .. }) => return Err(error.into()),
            Err(error) => error,
        };
        self.trial.orders.pop();
        if error.status().is_some() {
            let why = format!("GitHub refused its next job. {error}");
            self.trial.refusal = Some(why.clone());
            self.trial.set_state(TrialState::Stuck, why, self.project.now());
        }
        self.save()?;
        Err(error.into())
    }
}
