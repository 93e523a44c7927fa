//! From the names that were asked for to a command line for each test.

mod binaries;
mod cmake;
mod ctest;
mod names;
mod program;

use std::{path::PathBuf, sync::Arc, time::Duration};

use regex::bytes::Regex;
use unskip_model::TestName;

use self::program::Suite;
use crate::{
    Context, Request, Result, Source, Variables, framework::Framework, process::Invocation,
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
    pub fn looks_for(&self, sign: LineKind) -> bool {
        self.patterns.iter().any(|(wanted, _)| *wanted == sign)
    }
}

pub(crate) async fn plan(request: &Request, context: &Context<'_>) -> Result<Plan> {
    let mut plan = match &request.source {
        Source::Binaries { paths } => binaries::plan(paths, request, context).await?,
        Source::Ctest { dir, configuration } => {
            ctest::plan(dir, configuration.as_deref(), &request.tests, context).await?
        }
    };
    for test in &mut plan.tests {
        test.alone |= context.multi_gpu_cases.contains(test.name.case());
    }
    Ok(plan)
}
