//! A job whose machine, tests and build are known, from before its first attempt to its last.

use std::{cell::RefCell, collections::BTreeSet};

use unskip_model::{Attempt, CommitId, Outcome};
use unskip_runner::{Context, Hooks, Prepared, Request, Stop, Trial, Update, Variables};

use super::{RunReport, neighbours::Neighbours};
use crate::{
    Environment, Result, Task,
    project::{settings::Settings, task::runtime},
    sources::evidence_file::{BuildRecord, Doubt, EvidenceFile, Keeper},
};

#[derive(Clone, Copy)]
pub(super) struct Machine<'a> {
    pub settings: &'a Settings,
    pub env: &'a Environment,
    pub task: &'a Task,
    pub listener: &'a dyn Fn(Update),
}

pub(super) struct Planned<'a> {
    /// It has no attempts yet.
    pub file: EvidenceFile,
    /// Why the build gives no commit.
    pub doubt: Option<Doubt>,
    prepared: Prepared<'a>,
    task: &'a Task,
}

impl<'a> Planned<'a> {
    pub fn new(
        Machine { settings, env, task, listener }: Machine<'a>,
        request: &'a Request,
        commit: Option<CommitId>,
        multi_gpu_cases: BTreeSet<String>,
    ) -> Result<Self> {
        let of_jira =
            settings.jira.iter().flat_map(|site| [&site.token_env, &site.email_env]).flatten();
        let hidden: Vec<_> = of_jira.chain(&settings.run.hidden_variables).cloned().collect();
        let context = Context {
            settings: &settings.run,
            variables: Variables::for_tests(env.variables(), &hidden),
            multi_gpu_tags: &settings.rules.proof.multi_gpu_tags,
            multi_gpu_cases,
            cancellation: task.cancellation().clone(),
            listener,
        };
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
        keeper: &mut Keeper,
    ) -> Result<(RunReport, EvidenceFile)> {
        let Self { mut file, prepared, task, .. } = self;
        let keeper = RefCell::new(keeper);
        let on_failure = |attempt: &Attempt| {
            if let Err(error) = keeper.borrow_mut().add_failure(attempt) {
                task.warn(format!("a failure is not saved yet: {error}"));
            }
        };
        let hooks = Hooks {
            stays_off: &|neighbour, tried| neighbours.stays_off(neighbour, tried),
            on_failure: &on_failure,
        };
        let Trial { circumstances, attempts, stop } = runtime()?.block_on(prepared.run(hooks))?;
        (file.circumstances, file.attempts) = (circumstances.clone(), attempts.clone());
        file.cancelled = stop == Some(Stop::Cancelled);
        let passed = stop.is_none() && attempts.iter().all(|it| it.outcome == Outcome::Pass);
        let (job, evidence_file, proofs) = (None, None, Vec::new());
        Ok((RunReport { attempts, circumstances, stop, passed, job, evidence_file, proofs }, file))
    }
}
