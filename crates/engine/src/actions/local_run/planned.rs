//! A job whose machine, tests and build are known, from before its first attempt to its last.

use std::{cell::RefCell, collections::BTreeSet, path::Path};

use unskip_model::{Attempt, CommitId, Outcome};
use unskip_reports::SuiteNames;
use unskip_runner::{
    Context, Hooks, Listing, Prepared, Request, Scripts, Stop, Trial, Update, Variables,
};

use super::{Bypass, RunReport, neighbours::Neighbours};
use crate::{
    Environment, Result, Task,
    project::{settings::Settings, task::runtime},
    sources::evidence_file::{BuildRecord, EvidenceFile, JobSaver, WhyNoCommit},
};

#[derive(Clone, Copy)]
pub(crate) struct Machine<'a> {
    pub settings: &'a Settings,
    pub env: &'a Environment,
    /// Where the tests are, if only pytest, lit or Python is named.
    pub dir: &'a Path,
    pub task: &'a Task,
    pub listener: &'a dyn Fn(Update),
}

pub(crate) struct Planned<'a> {
    /// It has no attempts yet.
    pub file: EvidenceFile,
    /// Why the build gives no commit.
    pub doubt: Option<WhyNoCommit>,
    prepared: Prepared<'a>,
    task: &'a Task,
}

impl<'a> Machine<'a> {
    fn context(self, multi_gpu_cases: BTreeSet<String>, bypass: Option<Bypass>) -> Context<'a> {
        let Self { settings, env, dir, task, listener } = self;
        Context {
            settings: &settings.run,
            variables: Variables::for_tests(env.variables(), &settings.hidden_variables()),
            multi_gpu_tags: &settings.rules.proof.multi_gpu_tags,
            multi_gpu_cases,
            scripts: Scripts {
                // Only a project knows which suites' names can be left out.
                suite_names: bypass.as_ref().map_or(SuiteNames::All, |it| it.suite_names.clone()),
                covering: bypass.map(Bypass::covering),
                dir: dir.to_owned(),
                data_dir: env.data_dir().to_owned(),
            },
            cancellation: task.cancellation().clone(),
            listener,
        }
    }

    /// A job of no tests, which shows the machine and the build, and what that build holds.
    pub fn survey(
        self,
        request: &Request,
        commit: Option<CommitId>,
    ) -> Result<(EvidenceFile, Listing)> {
        let context = self.context(BTreeSet::new(), None);
        let (circumstances, listing) =
            runtime()?.block_on(unskip_runner::survey(request, &context))?;
        let programs: Vec<_> = listing.programs.iter().map(|it| &**it).collect();
        let mut file = EvidenceFile::new(request.target.clone(), self.env.now(), circumstances);
        file.build = BuildRecord::of(&programs, commit.is_none()).ok();
        file.commit = commit;
        Ok((file, listing))
    }
}

impl<'a> Planned<'a> {
    pub fn new(
        machine: Machine<'a>,
        request: &'a Request,
        commit: Option<CommitId>,
        multi_gpu_cases: BTreeSet<String>,
        bypass: Option<Bypass>,
    ) -> Result<Self> {
        let (Machine { env, task, .. }, context) =
            (machine, machine.context(multi_gpu_cases, bypass));
        let prepared = runtime()?.block_on(unskip_runner::prepare(request, context))?;
        let programs: Vec<_> = prepared.circumstances.binaries.iter().map(|it| &*it.path).collect();
        let build = BuildRecord::of(&programs, commit.is_none());
        let circumstances = prepared.circumstances.clone();
        let mut file = EvidenceFile::new(request.target.clone(), env.now(), circumstances);
        (file.commit, file.build) = (commit, build.clone().ok());
        Ok(Self { file, doubt: build.err(), prepared, task })
    }

    /// The best that can come of it.
    pub fn passes(&self) -> Vec<Attempt> {
        self.prepared.tests().map(|test| Attempt::new(test.clone(), Outcome::Pass)).collect()
    }

    pub fn run(
        self,
        neighbours: &Neighbours,
        saver: &mut JobSaver,
    ) -> Result<(RunReport, EvidenceFile)> {
        let Self { mut file, prepared, task, .. } = self;
        let saver = RefCell::new(saver);
        let on_failure = |attempt: &Attempt| {
            if let Err(error) = saver.borrow_mut().add_failure(attempt) {
                task.warn(format!("a failure is not saved yet: {error}"));
            }
        };
        let hooks = Hooks {
            stays_off: &|neighbour, tried| neighbours.stays_off(neighbour, tried),
            on_failure: &on_failure,
        };
        let Trial { circumstances, attempts, stop, clues } =
            runtime()?.block_on(prepared.run(hooks))?;
        (file.circumstances, file.attempts, file.clues) = (circumstances, attempts, clues);
        file.cancelled = stop == Some(Stop::Cancelled);
        Ok((RunReport::of(file.clone(), stop), file))
    }
}
