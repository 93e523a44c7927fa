//! pytest's and lit's tests, as Unskip's helpers list them.

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use itertools::Itertools;
use serde::Deserialize;
use unskip_model::TestName;
use unskip_reports::pytest_name;

use super::{Properties, Test, program::Suite};
use crate::{
    Context, Error, Result, bypass,
    framework::Framework,
    helpers::BYPASS,
    process::{Answer, Invocation, QUESTION_TIMEOUT},
    start_problem::describe_exit,
};

/// What one start of pytest or lit finds.
pub(super) struct Collection {
    framework: Framework,
    /// It names no test yet.
    invocation: Invocation,
    paths: Vec<PathBuf>,
    pub tests: Vec<Script>,
    broken: Vec<Broken>,
    /// Why any test may be missing.
    pub fault: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Script {
    /// As reports have it.
    #[serde(skip, default = "unnamed")]
    pub name: TestName,
    /// A node id, or lit's `suite :: path`.
    id: String,
    argument: String,
    pub file: PathBuf,
    /// The project's configuration does not deselect it.
    is_enabled: bool,
    /// Its module did not load, so pytest would not know its id.
    #[serde(skip)]
    is_presumed: bool,
}

/// A module or a folder whose tests could not be collected.
#[derive(Deserialize)]
struct Broken {
    id: String,
    file: PathBuf,
    /// Absent if it skipped itself.
    why: Option<String>,
}

#[derive(Default, Deserialize)]
struct Listed {
    tests: Vec<Script>,
    broken: Vec<Broken>,
}

impl Collection {
    pub async fn of(
        framework: Framework,
        invocation: Invocation,
        paths: Vec<PathBuf>,
        context: &Context<'_>,
    ) -> Result<Self> {
        let scratch = tempfile::tempdir().map_err(Error::Scratch)?;
        let list = scratch.path().join("tests.json");
        let asking = invocation.with_args(&paths).with_args(framework.listing_to(&list));
        // Collecting imports every module, which can take minutes.
        let time_allowed = Duration::from_secs(context.settings.timeout_seconds.into());
        let answer = asking.ask_within(time_allowed.max(QUESTION_TIMEOUT), context).await?;
        let listed = fs::read(&list).ok().and_then(|it| serde_json::from_slice::<Listed>(&it).ok());
        let complaint = listed.is_none().then(|| complaint(&answer));
        let Listed { tests, broken } = listed.unwrap_or_default();
        let mut tests = tests.into_iter().unique_by(|test| test.argument.clone()).collect_vec();
        for test in &mut tests {
            test.name = match test.id.split_once(" :: ").filter(|_| framework == Framework::Lit) {
                Some((suite, path)) => context.scripts.suite_names.name(suite, path).into(),
                None => pytest_name(&test.id).into(),
            };
        }
        let of_folder =
            || broken.iter().filter(|it| !it.file.is_file()).find_map(|it| it.why.clone());
        let runner = if framework == Framework::Lit { "lit" } else { "pytest" };
        let fault = complaint.or_else(of_folder).map(|why| format!("{runner} cannot start: {why}"));
        Ok(Self { framework, invocation, paths, tests, broken, fault })
    }

    /// The command that shows its fault.
    pub fn whole(&self) -> Invocation {
        self.invocation.with_args(&self.paths)
    }

    pub fn unimported(&self) -> Option<String> {
        let say = |it: &Broken| Some(format!("{} cannot be imported: {}", it.id, it.why.as_ref()?));
        self.broken.iter().find_map(say)
    }

    /// Adds a test that is not listed because its module did not load, so that an attempt tells why.
    pub fn presume(&mut self, name: &str) -> Option<TestName> {
        let (broken, rest) = self.broken.iter().find_map(|it| Some((it, it.would_hold(name)?)))?;
        let rest = if rest.is_empty() { rest } else { format!("::{rest}") };
        let (id, file) = (format!("{}{rest}", broken.id), broken.file.clone());
        let (name, argument) =
            (TestName::from(pytest_name(&id)), format!("{}{rest}", file.display()));
        if self.tests.iter().all(|test| test.name != name) {
            self.tests.push(Script {
                name: name.clone(),
                id,
                argument,
                file,
                is_enabled: false,
                is_presumed: true,
            });
        }
        Some(name)
    }

    /// lit gives each test a process of its own. In suite, pytest imports all that CI would.
    pub fn suite(&self, is_whole: bool) -> Option<Suite> {
        let names = || self.tests.iter().map(|test| test.name.clone());
        let enabled = self.tests.iter().filter(|test| test.is_enabled);
        (self.framework == Framework::Pytest).then(|| Suite {
            framework: self.framework,
            tests: names().collect(),
            enabled: enabled.map(|test| test.name.clone()).collect(),
            lead: self.invocation.args.clone(),
            arguments: names().zip(self.tests.iter().map(|it| it.argument.clone())).collect(),
            collects: is_whole.then(|| self.paths.iter().map(OsString::from).collect()),
        })
    }

    pub fn test(&self, script: &Script, context: &Context) -> Test {
        let entries = context.scripts.covering.as_ref().map(|covering| covering(&script.name));
        let argument = if script.is_presumed { &script.file } else { Path::new(&script.argument) };
        let mut invocation = self.invocation.with_args([argument]);
        invocation
            .variables
            .set(BYPASS, &bypass::instructions(&script.argument, entries.as_deref()));
        Test {
            name: script.name.clone(),
            invocation,
            binary: script.file.clone(),
            framework: Some(self.framework),
            named_by_program: true,
            alone: false,
            properties: Properties::default(),
            suite: None,
        }
    }
}

impl Script {
    /// By whole parts of its id or path: a function, a class, a file, a folder.
    pub fn is_called(&self, name: &str) -> bool {
        let name = name.trim_start_matches("./").trim_end_matches('/');
        let has_part = |whole: &str| {
            whole.match_indices(name).any(|(at, _)| {
                let (before, after) = (&whole[..at], &whole[at + name.len()..]);
                let begins = at == 0 || before.ends_with(['/', ':']) || before.ends_with(":: ");
                let ends = after.is_empty() || after.starts_with(['/', ':', '[']);
                begins && ends && !before.contains('[')
            })
        };
        let below = self.name.strip_prefix(name).filter(|_| self.id.contains(".py::"));
        // The folders above the project are no part of any test's name.
        let is_path = name.contains('.');
        has_part(&self.id)
            || below.is_some_and(|rest| rest.starts_with(['.', '[']))
            || (is_path && (has_part(&self.argument) || self.file.ends_with(Path::new(name))))
    }
}

impl Broken {
    /// What follows the module in the test's id, if the name can be of this module.
    fn would_hold(&self, name: &str) -> Option<String> {
        let (file, rest) = name.split_once("::").unwrap_or((name, ""));
        if file.ends_with(".py") {
            return (self.file.ends_with(file) || Path::new(file).ends_with(&self.id))
                .then(|| rest.into());
        }
        if let Some(rest) = name.strip_prefix(&format!("{}.", pytest_name(&self.id))) {
            let (path, parameters) = rest.split_at(rest.find('[').unwrap_or(rest.len()));
            return Some(path.replace('.', "::") + parameters);
        }
        let function = name.split('[').next()?.rsplit("::").next()?;
        fs::read_to_string(&self.file)
            .ok()?
            .contains(&format!("def {function}"))
            .then(|| name.into())
    }
}

fn unnamed() -> TestName {
    "".into()
}

/// The exception, if one was printed, or else the last words.
fn complaint(Answer { code, stdout, stderr }: &Answer) -> String {
    let lines = || stdout.lines().chain(stderr.lines()).map(str::trim).filter(|it| !it.is_empty());
    let said = lines().rfind(|line| line.contains("Error: ") || line.contains("error: "));
    let said = said.or_else(|| lines().next_back()).map(|it| it.trim_start_matches("E ").trim());
    said.map_or_else(|| describe_exit(*code), |it| unskip_secrets::scrub(it).into_owned())
}
