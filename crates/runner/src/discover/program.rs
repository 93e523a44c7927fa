//! A Catch2 or GoogleTest program, and what it says about its tests.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsString,
    fs, io,
    path::Path,
};

use itertools::Itertools;
use unskip_model::TestName;

use crate::{
    Context, Error, Result,
    binary::linked_framework,
    framework::Framework,
    loader,
    process::{Answer, Invocation},
    start_problem::{describe_exit, missing_infrastructure},
    transcript::Transcript,
};

/// Catch2's tests less the hidden ones, and those that CTest's discovery marks as disabled.
const CATCH2_ENABLED: &str = "~[.]~[disabled]";

pub(super) struct Program {
    pub invocation: Invocation,
    pub framework: Framework,
    /// In the order in which they run.
    pub tests: Vec<TestName>,
}

/// A program's tests, as CI would run them in one process.
pub(crate) struct Suite {
    pub framework: Framework,
    pub tests: Vec<TestName>,
    /// Those that the program itself does not mark as off.
    pub(super) enabled: HashSet<TestName>,
    /// pytest's: the arguments before any test, and each test's own.
    pub(super) lead: Vec<OsString>,
    pub(super) arguments: HashMap<TestName, String>,
    /// What pytest collects. Without it, only the files of the tests that run.
    pub(super) collects: Option<Vec<OsString>>,
}

impl Program {
    pub async fn list(path: &Path, context: &Context<'_>) -> Result<Self> {
        // Test programs look for their code objects and helpers beside themselves.
        let dir = path.parent().map(Path::to_owned);
        let invocation = Invocation { dir, ..Invocation::new(path, &context.variables) };
        let help = invocation.with_args(["--help"]).ask(context).await?;
        let Some(framework) = Framework::from_help(&help.stdout).or_else(|| linked_framework(path))
        else {
            check_start(&help, path, context)?;
            return Err(Error::UnknownProgram(path.to_owned()));
        };
        // A script that starts pytest or lit has no tests of its own.
        if framework.has_helper() {
            return Ok(Self { invocation, framework, tests: Vec::new() });
        }
        let listing = invocation.with_args(framework.listing("*")).ask(context).await?;
        if listing.code != 0 || framework.names_in(&listing.stdout).is_empty() {
            check_start(&listing, path, context)?;
        }
        let tests = names_in(&listing, framework, path)?.into_iter().unique().collect();
        Ok(Self { invocation, framework, tests })
    }

    pub async fn multi_gpu_tests(&self, context: &Context<'_>) -> Result<HashSet<TestName>> {
        let mut tests = HashSet::new();
        for tag in context.multi_gpu_tags.iter().filter(|_| self.framework != Framework::GoogleTest)
        {
            tests.extend(self.matching(&format!("[{tag}]"), context).await?);
        }
        Ok(tests)
    }

    pub async fn suite(&self, context: &Context<'_>) -> Result<Suite> {
        let enabled = if self.framework == Framework::GoogleTest {
            let is_off =
                |test: &TestName| test.split(['.', '/']).any(|it| it.starts_with("DISABLED_"));
            self.tests.iter().filter(|test| !is_off(test)).cloned().collect()
        } else {
            self.matching(CATCH2_ENABLED, context).await?.into_iter().collect()
        };
        let (framework, tests) = (self.framework, self.tests.clone());
        let (lead, arguments, collects) = Default::default();
        Ok(Suite { framework, tests, enabled, lead, arguments, collects })
    }

    /// An empty list from a program that failed would pass for a suite with no other tests.
    async fn matching(&self, filter: &str, context: &Context<'_>) -> Result<Vec<TestName>> {
        let listing =
            self.invocation.with_args(self.framework.listing(filter)).ask(context).await?;
        names_in(&listing, self.framework, &self.invocation.program)
    }
}

impl Suite {
    /// The arguments that a person would type to run these tests in one process.
    pub fn selecting(&self, tests: &[&TestName]) -> Vec<OsString> {
        let chosen = match self.framework {
            Framework::Pytest => self.arguments_of(tests).map(|(it, _)| it.to_owned()).collect(),
            framework => framework.selecting_all(tests, &self.tests),
        };
        self.lead.iter().cloned().chain(chosen.into_iter().map(Into::into)).collect()
    }

    /// The arguments that run them and report. They may be too many for a command line, so they go
    /// into the file `list`.
    pub fn in_order(
        &self,
        tests: &[&TestName],
        list: &Path,
        report: &Path,
    ) -> io::Result<Vec<OsString>> {
        if self.framework != Framework::Pytest {
            return self.framework.in_order(tests, &self.tests, list, report);
        }
        let order = Vec::from_iter(self.arguments_of(tests));
        fs::write(list, serde_json::to_vec(&order)?)?;
        let files = order.iter().filter_map(|(argument, _)| argument.split("::").next());
        let files = files.unique().map(OsString::from);
        let mut args = self.lead.clone();
        args.extend(self.collects.clone().unwrap_or_else(|| files.collect()));
        args.push(OsString::from_iter(["--unskip-order=".as_ref(), list.as_os_str()]));
        self.framework.report_to(report, &mut args);
        Ok(args)
    }

    fn arguments_of<'a>(
        &'a self,
        tests: &'a [&TestName],
    ) -> impl Iterator<Item = (&'a str, &'a TestName)> {
        tests.iter().filter_map(|&test| Some((self.arguments.get(test)?.as_str(), test)))
    }

    pub fn enabled(&self) -> impl Iterator<Item = &TestName> {
        self.tests.iter().filter(|test| self.enabled.contains(*test))
    }

    /// The tests that run before this one, once it is enabled with its other instances.
    pub fn before(&self, test: &TestName, stays_off: impl Fn(&TestName) -> bool) -> Vec<&TestName> {
        let is_sibling = |other: &TestName| match self.framework {
            Framework::GoogleTest => other.gtest_stem() == test.gtest_stem(),
            // What the configuration deselects stays so.
            Framework::Pytest => false,
            _ => other.case() == test.case(),
        };
        let earlier = self.tests.iter().take_while(|other| *other != test);
        earlier
            .filter(|it| (self.enabled.contains(*it) || is_sibling(it)) && !stays_off(it))
            .collect()
    }
}

fn names_in(listing: &Answer, framework: Framework, program: &Path) -> Result<Vec<TestName>> {
    let tests = framework.names_in(&listing.stdout);
    // Catch2 v2 exits with the number of tests.
    let counted = framework == Framework::Catch2V2 && listing.code > 0 && !tests.is_empty();
    if listing.code != 0 && !counted {
        let why = format!("{}. {}", describe_exit(listing.code), listing.stderr.trim());
        return Err(Error::Listing { program: program.to_owned(), why });
    }
    Ok(tests)
}

fn check_start(answer: &Answer, path: &Path, context: &Context) -> Result<()> {
    let mut transcript = Transcript::new(context.settings, &[])?;
    transcript.write(answer.stdout.as_bytes());
    transcript.write(answer.stderr.as_bytes());
    let missing = || loader::missing(path, path.parent(), &context.variables);
    let problem = missing_infrastructure(answer.code, &transcript.finish(None), missing);
    let Some(problem) = problem else { return Ok(()) };
    Err(Error::Infrastructure(format!("{} cannot start: {}", path.display(), problem.why())))
}
