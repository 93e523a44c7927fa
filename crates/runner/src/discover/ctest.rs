//! Takes each test's own command from CTest, which itself will not run a disabled test.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    time::Duration,
};

use serde::Deserialize;
use serde_json::Value;
use unskip_model::TestName;

use super::{Listing, Peer, Plan, Properties, Test, cmake, names};
use crate::{
    Context, Error, Request, Result, Variables,
    binary::{is_program, linked_framework},
    framework::Framework,
    process::Invocation,
    transcript::LineKind,
};

const PATTERNS: [(&str, LineKind); 3] = [
    ("PASS_REGULAR_EXPRESSION", LineKind::Required),
    ("FAIL_REGULAR_EXPRESSION", LineKind::Forbidden),
    ("SKIP_REGULAR_EXPRESSION", LineKind::Skipped),
];

#[derive(Deserialize)]
struct Document {
    tests: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    name: TestName,
    /// Empty if CTest cannot find the executable.
    #[serde(default)]
    command: Vec<String>,
    #[serde(default)]
    properties: Vec<Property>,
}

#[derive(Deserialize)]
struct Property {
    name: String,
    value: Value,
}

pub(super) async fn plan(
    dir: &Path,
    configuration: Option<&str>,
    request: &Request,
    context: &Context<'_>,
) -> Result<Plan> {
    let all = list(dir, configuration, context).await?;
    let listed: Vec<_> = all.iter().map(|test| &test.name).collect();
    let selected = names::select(&request.tests, &listed)?;
    let (missing, chosen): (Vec<_>, Vec<_>) =
        selected.iter().map(|&position| &all[position]).partition(|test| test.command.is_empty());

    let (mut fixtures, mut set_up) = (Vec::new(), Vec::new());
    for test in &chosen {
        add_set_up(test, &all, &mut fixtures, &mut set_up);
    }
    let cleans_up = |test: &&Listed| {
        test.list("FIXTURES_CLEANUP").iter().any(|fixture| fixtures.contains(fixture))
    };
    let clean_up = all.iter().filter(cleans_up).collect();

    let peers = all.iter().filter(|_| request.probe.is_some());
    let peers = peers.filter_map(|test| test.as_peer(dir, context)).collect();

    let mut builder = Builder { dir, context, frameworks: HashMap::new() };
    let mut build = |tests: Vec<&Listed>| -> Result<Vec<Test>> {
        tests.into_iter().map(|test| builder.build(test)).collect()
    };
    Ok(Plan {
        set_up: build(set_up)?,
        tests: build(chosen)?,
        clean_up: build(clean_up)?,
        unstartable: missing.iter().map(|test| (test.name.clone(), test.missing())).collect(),
        left_out: names::left_out(&selected, &listed),
        peers,
        failed_listing: None,
    })
}

/// Leaves out the tests that would be refused, since one of them fails a whole request.
pub(super) async fn listing(
    dir: &Path,
    configuration: Option<&str>,
    context: &Context<'_>,
) -> Result<Listing> {
    let mut builder = Builder { dir, context, frameworks: HashMap::new() };
    let (mut listing, mut programs) = (Listing::default(), BTreeSet::new());
    for test in list(dir, configuration, context).await? {
        match builder.build(&test) {
            Ok(built) => programs.extend([built.binary]),
            Err(_) if test.command.is_empty() => {}
            Err(error) => {
                listing.problem.get_or_insert(error);
                continue;
            }
        }
        listing.tests.push(test.name);
    }
    // Shells and other tools of the machine say nothing about the build.
    let has_framework = |path: &PathBuf| builder.frameworks.get(path).is_some_and(Option::is_some);
    let (own, others): (Vec<_>, _) = programs.into_iter().partition(has_framework);
    Ok(Listing { programs: if own.is_empty() { others } else { own }, ..listing })
}

/// The working folder and the variables that the nearest CTest folder gives a program.
pub(crate) async fn as_ctest_runs(
    program: &Path,
    context: &Context<'_>,
) -> Option<(PathBuf, Variables)> {
    let real = program.canonicalize().ok();
    for dir in program.ancestors().skip(1) {
        let Ok(all) = list(dir, None, context).await else { continue };
        let is_program = |word: &String| dir.join(word).canonicalize().ok() == real;
        if let Some(test) = all.iter().find(|test| test.command.iter().any(is_program)) {
            let Invocation { dir, variables, args, .. } = test.invocation(dir, context).ok()?;
            return Some((dir?, variables.behind_launcher(&args)));
        }
    }
    None
}

/// The whole list is read, because `-R` takes an unanchored pattern and not a name.
async fn list(
    dir: &Path,
    configuration: Option<&str>,
    context: &Context<'_>,
) -> Result<Vec<Listed>> {
    dir.metadata().map_err(|source| Error::Read { path: dir.to_owned(), source })?;
    if !dir.join("CTestTestfile.cmake").is_file() {
        return Err(Error::NotCtest(dir.to_owned()));
    }
    let ctest =
        Invocation { dir: Some(dir.to_owned()), ..Invocation::new("ctest", &context.variables) };
    let configuration = configuration.into_iter().flat_map(|name| ["-C", name]);
    let ctest = ctest.with_args(["--show-only=json-v1"]).with_args(configuration);
    let answer = ctest.ask(context).await?;
    // Scripts that discover tests may print before the document starts.
    let start = answer.stdout.find("{\n").or(answer.stdout.find("{\r\n")).unwrap_or_default();
    match serde_json::from_str::<Document>(&answer.stdout[start..]) {
        Ok(listing) if answer.code == 0 => Ok(listing.tests),
        _ => Err(Error::Listing { program: "ctest".into(), why: answer.stderr.trim().to_owned() }),
    }
}

/// Adds the tests that set up the fixtures of `test`, each after those that it needs itself.
fn add_set_up<'a>(
    test: &Listed,
    all: &'a [Listed],
    fixtures: &mut Vec<String>,
    set_up: &mut Vec<&'a Listed>,
) {
    for fixture in test.list("FIXTURES_REQUIRED") {
        if fixtures.contains(&fixture) {
            continue;
        }
        fixtures.push(fixture.clone());
        for provider in all.iter().filter(|it| it.list("FIXTURES_SETUP").contains(&fixture)) {
            add_set_up(provider, all, fixtures, set_up);
            if !set_up.iter().any(|added| added.name == provider.name) {
                set_up.push(provider);
            }
        }
    }
}

struct Builder<'a> {
    dir: &'a Path,
    context: &'a Context<'a>,
    /// Many tests share one large program.
    frameworks: HashMap<PathBuf, Option<Framework>>,
}

impl Builder<'_> {
    fn build(&mut self, test: &Listed) -> Result<Test> {
        let invocation = test.invocation(self.dir, self.context)?;
        let (binary, framework) = self.holder(&test.command, &test.working_dir(self.dir));
        let properties = test.properties()?;
        // These judge the console's text or turn the result round, so the command must stay as it is.
        let judged_by_ctest = properties.will_fail
            || properties.looks_for(LineKind::Required)
            || properties.looks_for(LineKind::Forbidden);
        Ok(Test {
            name: test.name.clone(),
            invocation,
            binary,
            framework: framework.filter(|_| !judged_by_ctest),
            named_by_program: false,
            alone: test.runs_alone(self.context.multi_gpu_tags),
            properties,
            suite: None,
        })
    }

    /// Looks behind a launcher, such as `cmake -E env`, for a program with a framework in it.
    fn holder(&mut self, command: &[String], dir: &Path) -> (PathBuf, Option<Framework>) {
        for path in command.iter().map(|word| dir.join(word)).filter(|path| is_program(path)) {
            let known = self.frameworks.entry(path.clone());
            if let Some(framework) = *known.or_insert_with(|| linked_framework(&path)) {
                // A script might not pass more arguments on.
                let direct = path == dir.join(&command[0]);
                return (path, direct.then_some(framework));
            }
        }
        (dir.join(&command[0]), None)
    }
}

impl Listed {
    fn invocation(&self, ctest_dir: &Path, context: &Context) -> Result<Invocation> {
        let Some((program, args)) = self.command.split_first() else {
            return Err(Error::Infrastructure(self.missing()));
        };
        let variables = cmake::environment(
            &context.variables,
            &self.list("ENVIRONMENT"),
            &self.list("ENVIRONMENT_MODIFICATION"),
        )
        .map_err(|why| self.unusable("ENVIRONMENT_MODIFICATION", why))?;
        let dir = Some(self.working_dir(ctest_dir));
        Ok(Invocation { dir, ..Invocation::new(program, &variables) }.with_args(args))
    }

    fn working_dir(&self, ctest_dir: &Path) -> PathBuf {
        ctest_dir.join(self.property("WORKING_DIRECTORY").as_str().unwrap_or_default())
    }

    fn as_peer(&self, ctest_dir: &Path, context: &Context) -> Option<Peer> {
        let is_fixture =
            ["FIXTURES_SETUP", "FIXTURES_CLEANUP"].iter().any(|it| !self.list(it).is_empty());
        Some(Peer {
            name: self.name.clone(),
            invocation: self.invocation(ctest_dir, context).ok().filter(|_| !is_fixture)?,
            is_enabled: self.property("DISABLED") != true,
            runs_alone: self.runs_alone(context.multi_gpu_tags),
        })
    }

    fn property(&self, name: &str) -> &Value {
        self.properties.iter().find(|it| it.name == name).map_or(&Value::Null, |it| &it.value)
    }

    fn list(&self, name: &str) -> Vec<String> {
        Vec::deserialize(self.property(name)).unwrap_or_default()
    }

    fn missing(&self) -> String {
        format!("{}: its executable is missing", self.name)
    }

    fn runs_alone(&self, multi_gpu_tags: &[String]) -> bool {
        let is_multi_gpu =
            |label: &String| multi_gpu_tags.iter().any(|it| it.eq_ignore_ascii_case(label));
        self.property("RUN_SERIAL") == true
            || !self.list("RESOURCE_LOCK").is_empty()
            || self.list("LABELS").iter().any(is_multi_gpu)
    }

    fn properties(&self) -> Result<Properties> {
        let mut patterns = Vec::new();
        for (property, kind) in PATTERNS {
            for pattern in self.list(property) {
                let regex = cmake::regex(&pattern);
                patterns.push((kind, regex.map_err(|it| self.unusable(property, it.to_string()))?));
            }
        }
        let seconds = self.property("TIMEOUT").as_f64().filter(|&seconds| seconds > 0.0);
        Ok(Properties {
            timeout: seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            will_fail: self.property("WILL_FAIL") == true,
            skip_code: self.property("SKIP_RETURN_CODE").as_i64(),
            patterns,
        })
    }

    fn unusable(&self, property: &'static str, why: String) -> Error {
        Error::Property { test: self.name.clone(), property, why }
    }
}
