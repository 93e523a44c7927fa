//! One job on one lab, from its start until it is stored.

use std::time::Instant;

use unskip_model::{Branch, CatalogId};
use unskip_runner::{Request, Stop, is_secret};

use super::{Activity, Cache, Collected, Lab, Run, pause, protocol::Survey};
use crate::{
    Error, ErrorKind, Result,
    actions::local_run::{self, Bypass, KeptOff, RunOptions, RunReport},
    evidence,
    sources::{evidence_file::Place, history, suites::Suites},
};

impl Lab<'_> {
    /// As [`local_run::run`] does here. The request's paths are the lab's. It waits for Slurm's queue.
    pub fn run(&mut self, options: &RunOptions) -> Result<RunReport> {
        let (project, task) = (self.project, self.task);
        let branch = options.branch.as_ref().unwrap_or(&project.branch);
        history::refresh_branch(project, branch, task)?;
        let evidence = options.evidence_file.as_deref().map(Place::for_evidence).transpose()?;
        let commit = options.commit.as_deref().map(|it| local_run::commit_in(&project.repo, it));
        let mut run =
            self.order(vec![options.request.clone()], branch, options.catalog.as_ref())?;
        run.commit = commit.transpose()?;
        if options.request.probe.is_none() {
            self.warn_of_no_credit(&run)?;
        }

        let mut job = self.finish(Some(run), true)?;
        // A diagnosis is many jobs, and gives the output that matters itself.
        for path in job.logs.iter().filter(|_| options.request.probe.is_none()) {
            task.output(format!("Its output is in {}", path.display()));
        }
        let Some((file, key)) = job.files.pop() else {
            task.check()?;
            return Err(fault(job.problem));
        };
        let written = evidence.map(|mut place| place.write(&file)).transpose()?;
        let stop = match job.problem {
            _ if task.check().is_err() => Some(Stop::Cancelled),
            Some(problem) => Some(Stop::Infrastructure { why: problem.message }),
            None => job.stop,
        };
        let tried = local_run::covering(&history::disables(project, branch)?, &file.attempts);
        let mut proofs = evidence::explain(project, &tried)?;
        proofs.retain(|it| it.assessment.credits.iter().any(|it| Some(&it.job) == key.as_ref()));
        let evidence_file = written.and(options.evidence_file.clone());
        Ok(RunReport { job: key, evidence_file, proofs, ..RunReport::of(file, stop) })
    }

    /// With what the catalog says about running them.
    pub(crate) fn order(
        &self,
        parts: Vec<Request>,
        branch: &Branch,
        catalog: Option<&CatalogId>,
    ) -> Result<Run> {
        let (project, rules) = (self.project, &self.project.settings.rules.proof);
        let hidden = project.settings.hidden_variables();
        let mut variables = parts.iter().flat_map(|part| &part.variables);
        if let Some((name, _)) = variables.find(|it| is_secret(it.0, it.1) || hidden.contains(it.0))
        {
            return Err(Error::input(format!(
                "{name} looks like a credential, and none goes to a lab"
            ))
            .with_hint("Let the test read it from a file there."));
        }
        let (disables, suites) = (history::disables(project, branch)?, Suites::load(project)?);
        let catalog = catalog.or(self.settings.catalog.as_ref());
        catalog.map(|it| suites.require_program(it)).transpose()?;
        let needed = parts.iter().any(Request::needs_neighbours);
        let target = parts.first().map_or(&self.settings.target, |part| &part.target);
        Ok(Run {
            bypass: Bypass::of(&disables, &suites, target, rules),
            parts,
            branch: branch.clone(),
            commit: None,
            catalog: catalog.cloned(),
            kept_off: KeptOff::of(if needed { &disables } else { &[] }, &suites, catalog),
            multi_gpu_cases: local_run::multi_gpu_cases(&disables, rules),
            requires_gpu: false,
        })
    }

    /// Once for each connection. One that is left in Slurm's queue serves the next call.
    pub(super) fn survey(&mut self, waits_for_queue: bool) -> Result<Survey> {
        self.wait(waits_for_queue)?;
        let mut problem = None;
        if !self.is_surveyed {
            problem = self.finish(None, waits_for_queue)?.problem;
            self.task.check()?;
        }
        let survey = Cache::of(self.project).known(self.settings).survey;
        survey.filter(|_| problem.is_none()).ok_or_else(|| fault(problem))
    }

    fn warn_of_no_credit(&mut self, run: &Run) -> Result<()> {
        let (project, own) = (self.project, (&self.settings.target, self.settings.source()));
        let is_other = |part: &Request| (&part.target, part.source.clone()) != own;
        if self.has_warned || run.parts.iter().any(is_other) {
            return Ok(());
        }
        let mut survey = self.survey(true)?;
        self.has_warned = true;
        survey.file.commit = run.commit.clone().or(survey.file.commit);
        let tests: Vec<_> = run.parts.iter().flat_map(|part| part.tests.clone()).collect();
        for why in evidence::why_no_credit(project, &survey.job(project, &run.branch)?, &tests)? {
            self.task.warn(format!("this job will not count as proof: {why}"));
        }
        Ok(())
    }

    /// A job that is cancelled is collected too.
    fn finish(&mut self, tests: Option<Run>, waits_for_queue: bool) -> Result<Collected> {
        self.wait(waits_for_queue)?;
        let id = self.start(tests)?;
        match self.wait(waits_for_queue) {
            Err(error) if error.kind == ErrorKind::Cancelled => self.stop()?,
            waited => waited?,
        }
        let own = self.take_collected().into_iter().find(|job| job.id == id);
        own.ok_or_else(|| self.task.check().err().unwrap_or_else(|| fault(None)))
    }

    fn wait(&mut self, waits_for_queue: bool) -> Result<()> {
        let since = Instant::now();
        loop {
            match self.poll("Running")? {
                Activity::Idle => return Ok(()),
                Activity::Stalled(why) if !waits_for_queue => {
                    return Err(Error::unavailable(format!("a job {why}. Ask again later")));
                }
                _ => pause(since, self.task)?,
            }
        }
    }
}

fn fault(problem: Option<Error>) -> Error {
    problem.unwrap_or_else(|| Error::unavailable("the job left no result"))
}
