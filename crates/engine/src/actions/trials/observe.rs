//! Learns what has become of a trial. Nothing here writes to GitHub.

use itertools::Itertools;
use unskip_model::{
    JobKey,
    trial::{Launch, Order, OrderKind, OrderState, TrialRun, TrialWay},
    wording::count,
};
use unskip_remote::github::{Dispatch, Pull, PullState, Run};

use super::{driver::Driver, next::Step, verdicts, workflow};
use crate::{
    ErrorKind, Project, Result, Task,
    actions::changes::Remotes,
    sources::{ci, trial_records::lock},
};

/// For a sync: follows the open trials, and collects the evidence of the `re-enable-test` workflow.
/// Gives a summary, or nothing if there was nothing to ask GitHub.
pub fn observe(project: &Project, task: &Task) -> Result<Option<String>> {
    let _lock = lock(&project.store, task)?;
    let mut open = project.store.trials()?;
    open.retain(|trial| trial.state.is_open());
    let mut parts = Vec::from_iter((!open.is_empty()).then(|| count(open.len(), "open trial")));
    let mut first_problem = None;
    for trial in open {
        match Driver::new(project, trial, task).and_then(|mut driver| driver.observe()) {
            Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
            observed => first_problem = first_problem.or(observed.err()),
        }
    }
    parts.extend(workflow::collect(project, task)?.map(|new| count(new, "new evidence file")));
    first_problem.map_or(Ok((!parts.is_empty()).then(|| parts.join(", "))), Err)
}

/// GitHub's side of a trial at one moment.
pub(super) struct Observed {
    pub pull: Option<Pull>,
    /// What someone else has done that takes the trial out of Unskip's hands.
    pub takeover: Option<String>,
    /// The trial's runs, but for those that are over and cannot be repeated.
    pub runs: Vec<Run>,
    pub worth_repeating: Vec<JobKey>,
}

impl Driver<'_> {
    /// Stores new results, and works out the trial's state and its next step.
    pub(super) fn observe(&mut self) -> Result<(Observed, Step)> {
        self.task.progress(&format!("Following {}", self.trial.name()), 0, None);
        let pull = self.find_pull()?;
        self.find_dispatched_runs()?;
        let runs = self.runs()?;
        self.settle_orders(&runs);
        runs.iter().try_for_each(|run| self.read(run))?;
        let mut observed = Observed { pull, takeover: None, runs, worth_repeating: Vec::new() };
        // After a merge the disables are gone from the branch, and with them their proofs.
        if observed.pull.as_ref().is_none_or(|pull| pull.merged_at.is_none()) {
            observed.worth_repeating = verdicts::update(self.project, &mut self.trial)?;
        }
        if observed.pull.as_ref().is_none_or(|pull| pull.state == PullState::Open) {
            observed.takeover = self.takeover(observed.pull.as_ref())?;
        }
        let step = self.next_step(&observed)?;
        let (state, why) = step.shown(self.trial.refusal.as_deref());
        self.enter(state, why)?;
        Ok((observed, step))
    }

    fn runs(&self) -> Result<Vec<Run>> {
        let (trial, Remotes { github, repo, .. }) = (&self.trial, &self.remotes);
        let mut runs = Vec::new();
        for revision in trial.revisions.iter().rev().filter(|_| trial.pull.is_some()) {
            runs.extend(self.task.ask(github.runs_of_commit(repo, &revision.commit))?);
        }
        let tests = ci::test_workflows(self.project)?;
        runs.retain(|run| {
            run.event == "pull_request"
                && run.conclusion.as_deref() != Some("skipped")
                && tests(run)
        });
        let matters = |run: &&TrialRun| !run.is_read || !trial.repeats.contains_key(&run.id);
        for known in trial.runs.iter().filter(matters) {
            if runs.iter().all(|run| run.id != known.id) {
                match self.task.try_ask(github.run(repo, known.id))? {
                    Err(error) if error.status() == Some(404) => {}
                    run => runs.push(run?),
                }
            }
        }
        Ok(runs.into_iter().sorted_by_key(|run| run.id).dedup_by_key(|run| run.id).collect())
    }

    /// The runs that this user has dispatched of a launch's workflow, since the trial began.
    pub(super) fn runs_like(&self, launch: &Launch) -> Result<Vec<Run>> {
        let since = self.trial.started_at.plus_days(-1);
        let dispatch = self.dispatch_of(launch);
        let mut runs = self.task.ask(self.remotes.github.dispatched_runs(&dispatch, since))?;
        let title = |run: &Run| run.display_title.clone().unwrap_or_default();
        runs.retain(|run| launch.tag().is_none_or(|tag| title(run).contains(tag)));
        Ok(runs)
    }

    pub(super) fn dispatch_of(&self, launch: &Launch) -> Dispatch {
        let Launch { workflow, inputs } = launch.clone();
        let head =
            self.trial.head.as_ref().filter(|_| self.trial.request.way != TrialWay::Prebuilt);
        let branch = head.unwrap_or(&self.trial.branch).clone();
        Dispatch { repo: self.remotes.repo.clone(), workflow, branch, inputs }
    }

    /// After a 204 or a lost reply. GitHub does not tell a run's inputs, so of two new runs neither
    /// is known to have the trial's binaries.
    fn find_dispatched_runs(&mut self) -> Result<()> {
        for index in 0..self.trial.orders.len() {
            let Order {
                kind: OrderKind::Dispatch { launch, earlier, repeats },
                state: OrderState::Pending,
                ..
            } = self.trial.orders[index].clone()
            else {
                continue;
            };
            let mut new = self.runs_like(&launch)?;
            new.retain(|run| !earlier.contains(&run.id));
            if repeats.is_some() && new.len() > 1 {
                let workflow = launch.workflow;
                self.task.warn(format!(
                    "Someone else dispatched {workflow} at the same time, so neither run counts."
                ));
                self.trial.orders[index].state = OrderState::Lost;
            } else {
                new.iter().for_each(|run| self.claim(index, run.id));
            }
            self.save()?;
        }
        Ok(())
    }

    /// Notes that an order's dispatch led to this run.
    pub(super) fn claim(&mut self, order: usize, id: u64) {
        let order = &mut self.trial.orders[order];
        let OrderKind::Dispatch { launch, repeats, .. } = &order.kind else { return };
        order.state = OrderState::Started;
        self.trial.repeats.extend(repeats.clone().map(|job| (id, job)));
        let workflow = launch.workflow.clone();
        let run =
            TrialRun { id, workflow, url: None, attempt: 1, conclusion: None, is_read: false };
        self.trial.runs.push(run);
    }

    fn settle_orders(&mut self, runs: &[Run]) {
        let start_seconds = self.project.settings.trials.start_seconds();
        for order in self.trial.orders.iter_mut().filter(|order| order.state == OrderState::Pending)
        {
            let has_begun = matches!(order.kind, OrderKind::Rerun { run, attempt }
                if runs.iter().any(|it| it.id == run && it.run_attempt > Some(attempt)));
            if has_begun {
                order.state = OrderState::Started;
            } else if self.project.now() >= order.at.plus_seconds(start_seconds) {
                order.state = OrderState::Lost;
            }
        }
        // A run that GitHub no longer has will bring nothing more, once it has had time to appear.
        let last_order = self.trial.orders.last().map(|order| order.at.plus_seconds(start_seconds));
        if last_order.is_none_or(|due| self.project.now() >= due) {
            for known in &mut self.trial.runs {
                known.is_read |= runs.iter().all(|run| run.id != known.id);
            }
        }
    }

    fn read(&mut self, run: &Run) -> Result<()> {
        let mut seen = TrialRun {
            id: run.id,
            workflow: run.workflow().unwrap_or_default().to_owned(),
            url: run.html_url.clone(),
            attempt: run.run_attempt.unwrap_or(1),
            conclusion: run.conclusion.clone().filter(|_| run.is_completed()),
            is_read: run.is_completed(),
        };
        if seen.is_read && self.trial.runs.contains(&seen) {
            return Ok(());
        }
        seen.is_read &= if seen.workflow == self.project.settings.trials.prebuilt.workflow {
            // The binaries may be of a commit that is newer than the trial.
            if seen.is_read {
                self.fetch_base()?;
            }
            let collector =
                workflow::Collector::new(self.project, &self.remotes.github, self.task)?;
            self.trial.evidence.extend(collector.read(run)?.jobs);
            true
        } else {
            ci::read_run(self.project, run, self.task)?
        };
        match self.trial.runs.iter_mut().find(|known| known.id == run.id) {
            Some(known) => *known = seen,
            None => self.trial.runs.push(seen),
        }
        self.save()
    }
}
