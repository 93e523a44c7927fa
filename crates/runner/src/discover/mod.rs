//! From the names that were asked for to a command line for each test.

mod binaries;
mod cmake;
mod ctest;
mod found;
mod launchers;
mod names;
mod places;
mod program;
mod scripts;

use std::{path::PathBuf, sync::Arc, time::Duration};

use regex::bytes::Regex;
use unskip_model::TestName;

pub use self::places::is_command;
use self::program::Suite;
pub(crate) use self::{ctest::as_ctest_runs, found::programs_in};
use crate::{
    Context, Error, Request, Result, Source, Variables, framework::Framework, process::Invocation,
    transcript::LineKind,
};

#[derive(Default)]
pub(crate) struct Plan {
    /// CTest's fixtures, to run once before and after the tests.
    pub set_up: Vec<Test>,
    pub tests: Vec<Test>,
    pub clean_up: Vec<Test>,
    /// Those whose program is missing or cannot load, each with the cause.
    pub unstartable: Vec<(TestName, String)>,
    /// The tests that were listed beside those that were asked for.
    pub left_out: Vec<TestName>,
    /// The start of pytest or lit that could not list its tests.
    pub failed_listing: Option<Invocation>,
    /// For a probe: all of CTest's tests, in its order, but for those of fixtures.
    pub peers: Vec<Peer>,
}

pub(crate) struct Peer {
    pub name: TestName,
    pub invocation: Invocation,
    pub is_enabled: bool,
    pub runs_alone: bool,
}

pub(crate) struct Test {
    pub name: TestName,
    pub invocation: Invocation,
    /// The program that holds the test, which a launcher may stand in front of.
    pub binary: PathBuf,
    /// Absent if it writes no report that can be asked for.
    pub framework: Option<Framework>,
    /// The name is the framework's own, and not one that CTest gives a command.
    pub named_by_program: bool,
    /// It runs by itself, and sees every GPU.
    pub alone: bool,
    pub properties: Properties,
    /// Present if it is to run after the tests that precede it there.
    pub suite: Option<Arc<Suite>>,
}

impl Test {
    /// Its program's command for these tests; or its own, where it has a process to itself.
    pub fn selecting(&self, tests: &[&TestName]) -> Invocation {
        let Some(suite) = &self.suite else { return self.invocation.clone() };
        Invocation { args: suite.selecting(tests), ..self.invocation.clone() }
    }

    /// Those that its program sees.
    pub fn variables(&self) -> Variables {
        self.invocation.variables.behind_launcher(&self.invocation.args)
    }
}

/// What CTest is told about judging a test.
#[derive(Default)]
pub(crate) struct Properties {
    pub timeout: Option<Duration>,
    pub will_fail: bool,
    pub skip_code: Option<i64>,
    pub patterns: Vec<(LineKind, Regex)>,
}

impl Properties {
    pub fn looks_for(&self, kind: LineKind) -> bool {
        self.patterns.iter().any(|(wanted, _)| *wanted == kind)
    }
}

/// All that a build holds.
#[derive(Debug, Default)]
pub struct Listing {
    /// In their programs' order. A name that two programs have is here twice.
    pub tests: Vec<TestName>,
    pub programs: Vec<PathBuf>,
    /// Why some tests, or all, could not be listed.
    pub problem: Option<Error>,
}

pub(crate) async fn list(source: &Source, context: &Context<'_>) -> Result<Listing> {
    match source {
        Source::Binaries { paths } => binaries::listing(paths, context).await,
        Source::Ctest { dir, configuration } => {
            ctest::listing(dir, configuration.as_deref(), context).await
        }
    }
}

pub(crate) async fn plan(request: &Request, context: &Context<'_>) -> Result<Plan> {
    let mut plan = match &request.source {
        Source::Binaries { paths } => binaries::plan(paths, request, context).await?,
        Source::Ctest { dir, configuration } => {
            let mut known = request.clone();
            if request.skip_unknown {
                let listing = list(&request.source, context).await?;
                names::drop_unknown(&mut known.tests, &Vec::from_iter(&listing.tests), context);
            }
            ctest::plan(dir, configuration.as_deref(), &known, context).await?
        }
    };
    for test in &mut plan.tests {
        test.alone |= context.multi_gpu_cases.contains(test.name.case());
    }
    Ok(plan)
}
