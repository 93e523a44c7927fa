//! Shows that importing reports and matching patterns cost no more than in proportion to their input.
//!
//! `unskip` must stand beside this program, or be named as its argument. It exits with 1 if a cost
//! grows too fast, or an answer is wrong.

#![allow(clippy::print_stdout)]

use std::{
    env,
    error::Error,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
    time::Duration,
};

use serde_json::Value;
use tempfile::TempDir;
use unskip_git::{FileEdit, Repository, ScriptedCommit};
use unskip_model::Time;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const START: Time = Time::from_unix(1_767_225_600);
const REPEATS: usize = 3;
const TESTS_PER_REPORT: usize = 20;
const TESTS_PER_PATTERN: usize = 10;
const TARGET: &str = "gfx950";
/// How much more an item may cost at one size than at the size before, which is about a third of it.
const TOLERANCE: f64 = 1.5;

struct Case {
    name: &'static str,
    sizes: [usize; 3],
    measure: fn(&Path, usize) -> Result<Duration>,
}

const REPORTS: [usize; 3] = [400, 1_200, 4_000];
/// A file may have 1,000 patterns.
const PATTERNS: [usize; 3] = [100, 300, 1_000];
const CASES: [Case; 4] = [
    Case {
        name: "import, reports of one suite",
        sizes: REPORTS,
        measure: |program, size| import(program, size, |_| 0),
    },
    Case {
        name: "import, reports of as many suites",
        sizes: REPORTS,
        measure: |program, size| import(program, size, |report| report),
    },
    Case {
        name: "list, globs",
        sizes: PATTERNS,
        measure: |program, size| list(program, size, "exclude_linux: []", "*Suite{}.*"),
    },
    Case {
        name: "list, regular expressions",
        sizes: PATTERNS,
        measure: |program, size| list(program, size, "test_labels: []", ".*Suite{}[.].*"),
    },
];

fn main() -> Result<ExitCode> {
    let beside = env::current_exe()?.with_file_name("unskip");
    let program = env::args_os().nth(1).map_or(beside, PathBuf::from).canonicalize()?;
    let mut is_linear = true;
    println!("{:<36}{:>8}{:>10}{:>14}", "", "size", "CPU ms", "µs for each");
    for Case { name, sizes, measure } in CASES {
        let mut before = f64::INFINITY;
        for size in sizes {
            let times = (0..REPEATS).map(|_| measure(&program, size));
            let mut times = times.collect::<Result<Vec<_>>>()?;
            times.sort();
            let seconds = times[REPEATS / 2].as_secs_f64();
            let each = seconds / size as f64;
            let verdict = if each > before * TOLERANCE { "  grows too fast" } else { "" };
            println!("{name:<36}{size:>8}{:>10.0}{:>14.0}{verdict}", seconds * 1e3, each * 1e6);
            (before, is_linear) = (each, is_linear && verdict.is_empty());
        }
    }
    Ok(if is_linear { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn import(program: &Path, reports: usize, suite_of: fn(usize) -> usize) -> Result<Duration> {
    let scene = Scene::new(program, FileEdit::write("README", ""))?;
    for report in 0..reports {
        scene.write_report(report, (0..TESTS_PER_REPORT).map(|case| (suite_of(report), case)))?;
    }
    let (files, spent) = scene.run(&["import", "reports", "--target", TARGET])?;
    expect(reports, files.iter().filter(|file| file["status"] == "stored"), "stored reports")?;
    Ok(spent)
}

/// `key` is one that only the reader of that kind of pattern knows.
fn list(program: &Path, patterns: usize, key: &str, shape: &str) -> Result<Duration> {
    let mut catalog = format!("test_categories:\n  {TARGET}:\n    {key}\n    exclude:\n");
    for suite in 0..patterns {
        writeln!(catalog, "      - '{}'", shape.replace("{}", &suite.to_string()))?;
    }
    let scene = Scene::new(program, FileEdit::write("test_categories.yaml", catalog))?;
    let cases = |suite| (0..TESTS_PER_PATTERN).map(move |case| (suite, case));
    scene.write_report(0, (0..patterns).flat_map(cases))?;
    scene.run(&["import", "reports", "--target", TARGET])?;
    scene.run(&["list"])?;
    let (rows, spent) = scene.run(&["list"])?;
    expect(patterns, rows.iter().filter(|row| !row["recent"][0].is_null()), "rows with results")?;
    Ok(spent)
}

fn expect<T>(count: usize, found: impl Iterator<Item = T>, what: &str) -> Result<()> {
    match found.count() {
        found if found == count => Ok(()),
        found => Err(format!("there are {found} {what}, not {count}").into()),
    }
}

/// A checkout with one file, and a data folder of its own.
struct Scene<'a> {
    program: &'a Path,
    dir: TempDir,
}

impl<'a> Scene<'a> {
    fn new(program: &'a Path, file: FileEdit) -> Result<Self> {
        let dir = TempDir::new()?;
        let (author, message) = ("dev-1".to_owned(), "Start".to_owned());
        let commit = ScriptedCommit { at: START, author, message, edits: vec![file] };
        Repository::init(dir.path(), &"main".into())?.import(&[commit])?;
        fs::create_dir(dir.path().join("reports"))?;
        Ok(Self { program, dir })
    }

    /// A minute after the one before. One test in a hundred fails.
    fn write_report(
        &self,
        number: usize,
        tests: impl Iterator<Item = (usize, usize)>,
    ) -> Result<()> {
        let at = START.plus_seconds(60 * (1 + number as i64));
        let mut xml = format!("<testsuites><testsuite name=\"gpu\" timestamp=\"{at}\">\n");
        for (position, (suite, case)) in tests.enumerate() {
            let fails = (number + position) % 100 == 1;
            let failure = if fails { "<failure message=\"wrong sum\"/>" } else { "" };
            let names = format!("classname=\"Device/Suite{suite}\" name=\"Case{case}\"");
            writeln!(xml, "<testcase {names} status=\"run\" time=\"0.1\">{failure}</testcase>")?;
        }
        let path = self.dir.path().join(format!("reports/{number:05}.xml"));
        Ok(fs::write(path, xml + "</testsuite></testsuites>\n")?)
    }

    fn run(&self, arguments: &[&str]) -> Result<(Vec<Value>, Duration)> {
        let before = spent_by_children()?;
        let output = (Command::new(self.program).current_dir(self.dir.path()))
            .args(["--offline", "--json"])
            .args(arguments)
            .env("UNSKIP_DATA_DIR", self.dir.path().join("data"))
            .env("UNSKIP_NOW", START.plus_days(7).to_string())
            .output()?;
        if !output.status.success() {
            return Err(String::from_utf8(output.stderr)?.into());
        }
        Ok((serde_json::from_slice(&output.stdout)?, spent_by_children()? - before))
    }
}

/// CPU time, which other work on the machine changes little. It includes that of git.
#[cfg(target_os = "linux")]
fn spent_by_children() -> Result<Duration> {
    use nix::sys::{
        resource::{UsageWho, getrusage},
        time::TimeValLike,
    };
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let microseconds = (usage.user_time() + usage.system_time()).num_microseconds();
    Ok(Duration::from_micros(microseconds.try_into()?))
}

#[cfg(not(target_os = "linux"))]
fn spent_by_children() -> Result<Duration> {
    Err("CPU time is measured on Linux only".into())
}
