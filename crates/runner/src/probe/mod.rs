//! Jobs that are run to find out why a test fails, and the clues that they leave.

mod libraries;
mod recipe;

use std::{cell::RefCell, collections::BTreeMap, future::pending, time::Duration};

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use tokio::time::sleep;
use unskip_model::{
    Attempt, Outcome, TestName,
    diagnosis::{MissingLibrary, RunWith},
};

pub(crate) use self::libraries::unloadable;
pub use self::recipe::{Launch, Recipe};
use crate::{
    Context, Probe, Result, Source,
    attempt::{Finished, Setup},
    discover::{Plan, Test},
    process::Invocation,
};

/// How many other tests run beside it under load, as well as a copy of itself.
const LOAD_TESTS: usize = 5;
/// For the load to reach the GPU before the first attempt does.
const HEAD_START: Duration = Duration::from_millis(100);

/// What a probe found out about one test, beside its attempts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Clues {
    pub test: TestName,
    /// The enabled tests that precede it.
    pub earlier: Vec<TestName>,
    /// The one of them that ended the process before the test began.
    pub stopped_by: Option<TestName>,
    pub recipe: Option<Recipe>,
    /// Of a hang, or why there are none.
    pub stacks: Option<std::result::Result<String, String>>,
    pub missing: Vec<MissingLibrary>,
}

pub(crate) struct Probing<'a> {
    pub probe: &'a Probe,
    pub in_suite: bool,
    pub plan: &'a Plan,
    pub context: &'a Context<'a>,
    pub stays_off: &'a dyn Fn(&TestName, &TestName) -> bool,
    pub clues: RefCell<BTreeMap<TestName, Clues>>,
}

impl<'a> Probing<'a> {
    /// Adds what is to run with a test.
    pub fn arrange<'s>(&'s self, setup: Setup<'s>) -> Setup<'s> {
        let (test, earlier) = (setup.test, self.asked_before());
        let peers = self.plan.peers.iter().filter(|peer| earlier.contains(&peer.name));
        let chosen =
            (test.suite.is_some() && !earlier.is_empty()).then(|| earlier.iter().collect());
        let setup = Setup {
            neighbours: if self.in_suite { setup.neighbours.clone() } else { chosen },
            prelude: peers.map(|peer| &peer.invocation).collect(),
            timeout: setup.timeout.or(Some(setup.timeout().min(self.probe.hang_limit))),
            keeps_stacks: true,
            ..setup
        };
        let clues = Clues {
            earlier: self.earlier(test).into_iter().cloned().collect(),
            recipe: Some(Recipe::of(&setup, &self.plan.set_up, &self.load(test))),
            ..Clues::none(&test.name)
        };
        self.clues.borrow_mut().insert(test.name.clone(), clues);
        setup
    }

    /// Makes the `attempts`, beside the load that the probe asks for.
    pub async fn accompany(
        &self,
        setup: &Setup<'_>,
        attempts: impl Future<Output = Result<()>>,
    ) -> Result<()> {
        let load = self.load(setup.test);
        let head_start = if load.is_empty() { Duration::ZERO } else { HEAD_START };
        let keep_busy = async |invocation| {
            while setup.run_beside(invocation).await {}
            pending::<()>().await;
        };
        tokio::select! {
            done = async { sleep(head_start).await; attempts.await } => done,
            _ = join_all(load.iter().map(keep_busy)), if !load.is_empty() => Ok(()),
        }
    }

    pub fn note(&self, finished: &Finished) {
        if let Some(clues) = self.clues.borrow_mut().get_mut(&finished.attempt.test) {
            clues.stopped_by = finished.stopped_by.clone().or(clues.stopped_by.take());
            clues.stacks = finished.stacks.clone().or(clues.stacks.take());
        }
    }

    pub async fn finish(
        self,
        source: &Source,
        attempts: &BTreeMap<TestName, Vec<Attempt>>,
    ) -> Vec<Clues> {
        let mut all = self.clues.into_inner();
        let never_ran = |it: &Attempt| it.outcome == Outcome::NotRun;
        for (name, _) in attempts.iter().filter(|(_, own)| own.iter().all(never_ran)) {
            let clues = all.entry(name.clone()).or_insert_with(|| Clues::none(name));
            let listed = self.plan.tests.iter().find(|test| test.name == *name);
            let found = libraries::explain(listed, source, self.context).await;
            if listed.is_none() {
                let program = found.first().map(|(program, _)| program.as_path());
                clues.recipe = match self.plan.failed_listing.as_ref().filter(|_| program.is_none())
                {
                    Some(listing) => Some(Recipe::of_listing(listing, &self.context.variables)),
                    None => Recipe::of_unlisted(name, program, source),
                };
            }
            clues.missing = found.into_iter().map(|(_, library)| library).collect();
        }
        all.into_values().collect()
    }

    fn asked_before(&self) -> &'a [TestName] {
        match &self.probe.run_with {
            RunWith::After(tests) => tests,
            RunWith::Alone | RunWith::Load => &[],
        }
    }

    fn earlier<'s>(&'s self, test: &'s Test) -> Vec<&'s TestName> {
        let stays_off = |other: &TestName| (self.stays_off)(other, &test.name);
        if let Some(suite) = &test.suite {
            return suite.before(&test.name, stays_off);
        }
        let peers = self.plan.peers.iter().take_while(|peer| peer.name != test.name);
        peers.filter(|peer| peer.is_enabled && !stays_off(&peer.name)).map(|it| &it.name).collect()
    }

    /// A copy of the test is sure to use the GPU. The others come from all over its suite.
    fn load(&self, test: &Test) -> Vec<Invocation> {
        if self.probe.run_with != RunWith::Load {
            return Vec::new();
        }
        let may_run =
            |other: &TestName| *other != test.name && !(self.stays_off)(other, &test.name);
        let others: Vec<Invocation> = match &test.suite {
            Some(suite) => {
                let names = suite.enabled().filter(|name| may_run(name)).collect::<Vec<_>>();
                spread(&names).map(|name| test.selecting(&[name])).collect()
            }
            None => {
                let peers = self.plan.peers.iter().filter(|it| it.is_enabled && !it.runs_alone);
                let peers: Vec<_> = peers.filter(|peer| may_run(&peer.name)).collect();
                spread(&peers).map(|peer| peer.invocation.clone()).collect()
            }
        };
        [test.selecting(&[&test.name])].into_iter().chain(others).collect()
    }
}

fn spread<T>(all: &[T]) -> impl Iterator<Item = &T> {
    all.iter().step_by(all.len().div_ceil(LOAD_TESTS).max(1))
}

impl Clues {
    fn none(test: &TestName) -> Self {
        Self {
            test: test.clone(),
            earlier: Vec::new(),
            stopped_by: None,
            recipe: None,
            stacks: None,
            missing: Vec::new(),
        }
    }
}
