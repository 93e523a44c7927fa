//! The jobs of one diagnosis, wherever they run.

use std::time::{Duration, Instant};

use unskip_model::{
    TestName,
    diagnosis::{Diagnosed, Finding, RunWith},
    wording::list,
};
use unskip_runner::{Clues, Probe};
use unskip_triage::diagnosis::{Conclusion, Experiment, Observed, Step, next_step};

use super::{DiagnoseOptions, command};
use crate::{
    Environment, Error, Result, Task,
    actions::local_run::{RunOptions, RunReport},
};

pub(super) struct Diagnoser<'a> {
    pub options: &'a DiagnoseOptions,
    pub env: &'a Environment,
    pub task: &'a Task,
    pub run: &'a mut dyn FnMut(&RunOptions) -> Result<RunReport>,
}

#[derive(Clone)]
struct Job {
    run_with: RunWith,
    report: RunReport,
    took: Duration,
}

impl Diagnoser<'_> {
    /// The first job shows which tests the name stands for. They share the rest of the budget.
    pub fn diagnose(mut self) -> Result<Vec<Diagnosed>> {
        let (started, DiagnoseOptions { job, budget }) = (Instant::now(), self.options);
        let first = self.job(&job.request.tests, Experiment::first(*budget), false)?;
        let tests: Vec<_> = first.report.clues.iter().map(|it| it.test.clone()).collect();
        if tests.is_empty() {
            return Err(Error::unavailable("the first job ended before any test ran"));
        }
        let first = Job { took: first.took / tests.len() as u32, ..first };
        let share = |done: usize| {
            budget.saturating_sub(started.elapsed()) / (tests.len() - done) as u32 + first.took
        };
        let each = tests.iter().enumerate();
        each.map(|(done, test)| self.follow_up(test, first.clone(), share(done))).collect()
    }

    fn follow_up(&mut self, test: &TestName, first: Job, budget: Duration) -> Result<Diagnosed> {
        let observed = first.observed(test);
        let suite = RunWith::After(observed.earlier.clone());
        let mut results = vec![observed];
        let mut jobs = vec![first];
        loop {
            let experiment = match next_step(budget, &results) {
                Step::Run(experiment) => experiment,
                Step::Done(conclusion) => return Ok(self.tell(test, conclusion, &jobs)),
            };
            // After only a part of its suite, a pass is no pass in suite.
            let in_suite = experiment.run_with == suite;
            let job = self.job(std::slice::from_ref(test), experiment, in_suite)?;
            results.push(job.observed(test));
            jobs.push(job);
        }
    }

    fn job(&mut self, tests: &[TestName], experiment: Experiment, in_suite: bool) -> Result<Job> {
        let Experiment { run_with, repeat, stop_on_failure, hang_limit, time_allowed } = experiment;
        let mut options = self.options.job.clone();
        let request = &mut options.request;
        (request.tests, request.in_suite) = (tests.to_vec(), in_suite);
        (request.repeat, request.stop_on_failure) = (repeat, stop_on_failure);
        // An attempt that has started runs on, since one that is cut off may be the hang.
        request.budget_seconds = time_allowed.map(|it| it.as_secs_f64());
        request.probe = Some(Probe { run_with: run_with.clone(), hang_limit });
        let started = Instant::now();
        let report = (self.run)(&options)?.whole(self.task)?;
        Ok(Job { run_with, report, took: started.elapsed() })
    }

    fn tell(&self, test: &TestName, conclusion: Conclusion, jobs: &[Job]) -> Diagnosed {
        let showing = || jobs.iter().rev().filter(|job| job.run_with == conclusion.run_with);
        let clues = || showing().filter_map(|job| job.clues(test));
        let circumstances = &showing().next().unwrap_or(&jobs[0]).report.circumstances;
        let recipe = clues().find_map(|clues| clues.recipe.as_ref());
        let stacks = clues().find_map(|clues| clues.stacks.clone());
        let missing = clues().next().map(|clues| clues.missing.clone()).unwrap_or_default();

        let mut why = vec![conclusion.why.clone()];
        let limit =
            recipe.and_then(|it| it.limit_seconds).filter(|_| conclusion.finding == Finding::Hangs);
        why.extend(limit.map(|limit| format!("It was stopped after {} s.", limit.ceil())));
        why.extend(
            stacks.clone().and_then(|it| it.err()).map(|cause| format!("No stacks: {cause}.")),
        );
        let host = circumstances.host.name.as_deref().unwrap_or("an unnamed machine");
        let gpus = list(circumstances.gpus.iter().map(|gpu| &gpu.model));
        let rate = conclusion.attempts.rate();
        Diagnosed {
            test: test.clone(),
            target: self.options.job.request.target.clone(),
            finding: conclusion.finding,
            rate: rate.map(|rate| rate.estimate),
            interval: rate.map(|rate| [rate.low, rate.high]),
            command: recipe
                .map(|recipe| command::write(recipe, &conclusion, stacks.is_some(), circumstances))
                .unwrap_or_default(),
            why: why.join(" "),
            runs: jobs.iter().map(|job| job.observed(test).attempts.len() as u32).sum(),
            output: conclusion
                .failure
                .map(|it| it.excerpt)
                .filter(|_| rate.is_some_and(|it| it.estimate > 0.0)),
            polluters: conclusion.polluters,
            stacks: stacks.and_then(|it| it.ok()),
            missing,
            machine: if gpus.is_empty() { host.to_owned() } else { format!("{host} ({gpus})") },
            at: self.env.now(),
        }
    }
}

impl Job {
    fn clues(&self, test: &TestName) -> Option<&Clues> {
        self.report.clues.iter().find(|clues| clues.test == *test)
    }

    fn observed(&self, test: &TestName) -> Observed {
        let clues = self.clues(test);
        Observed {
            attempts: self.report.attempts.iter().filter(|it| it.test == *test).cloned().collect(),
            took: self.took,
            earlier: clues.map(|clues| clues.earlier.clone()).unwrap_or_default(),
            stopped_by: clues.and_then(|clues| clues.stopped_by.clone()),
        }
    }
}
