//! The shapes of CTest's own lines.

use regex::regex;
use unskip_model::Outcome;

use crate::{sink::milliseconds, status::ctest_cause};

/// `Start  7: name`
pub(super) fn start(line: &str) -> Option<(u32, &str)> {
    let (number, name) = line.trim_start().strip_prefix("Start ")?.split_once(": ")?;
    Some((number.trim_start().parse().ok()?, name))
}

/// With `--repeat`, CTest 4.5 ends a `Start` line with `(run 1/3)`.
pub(super) fn without_run(name: &str) -> &str {
    let run = name.ends_with(')').then(|| regex!(r" \(run [0-9]+/[0-9]+\)$").find(name));
    run.flatten().map_or(name, |run| &name[..run.start()])
}

pub(super) fn is_header(line: &str) -> bool {
    line.starts_with("Test project ") || line.starts_with(MEMCHECK_HEADER)
}

pub(super) const MEMCHECK_HEADER: &str = "Memory check project ";

/// The test in `2/3 MemCheck: #2: name ....   Defects: 1`, which follows the summary.
pub(super) fn defective(line: &str) -> Option<&str> {
    let defects = regex!(r"MemCheck: +#[0-9]+: (.+) \.+ +Defects: [1-9]").captures(line)?;
    Some(defects.get(1)?.as_str())
}

pub(super) fn explains_not_run(line: &str) -> bool {
    ["Unable to find ", "Failed test dependencies:"].iter().any(|start| line.starts_with(start))
}

/// `7: text`, a line of test 7's output under `--verbose`.
pub(super) fn verbose(line: &str) -> Option<(u32, &str)> {
    let (number, text) = line.split_once(':')?;
    Some((number.parse().ok()?, text.strip_prefix(' ').unwrap_or(text)))
}

/// What `--verbose` says about a test before it runs.
pub(super) fn is_preamble(text: &str) -> bool {
    ["Test command: ", "Working Directory: ", "Environment variable", "Test timeout computed"]
        .iter()
        .any(|start| text.starts_with(start))
}

/// `30% tests passed, 16 tests failed out of 23`
pub(super) fn is_summary(line: &str) -> bool {
    let percentage = line.split_once("% tests passed");
    percentage.is_some_and(|(number, _)| number.parse::<u8>().is_ok())
        || line.starts_with("No tests were found!!!")
        || line.starts_with("Total Tests: ")
}

/// The duration that ends a result.
pub(super) fn duration_ms(line: &str) -> Option<u32> {
    milliseconds(line.strip_suffix(" sec")?.rsplit([' ', ':']).next()?)
}

/// The `3/24` of a result.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Progress {
    pub done: u32,
    pub total: u32,
}

impl Progress {
    pub fn follows(self, earlier: Self) -> bool {
        self.total == earlier.total && self.done > earlier.done
    }
}

/// ` 3/24 Test  #7: name ......***Failed    0.01 sec`
pub(super) struct ResultLine<'a> {
    /// Repeated attempts have none.
    pub progress: Option<Progress>,
    pub number: u32,
    name_and_status: &'a str,
}

impl<'a> ResultLine<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let line = line.trim_start();
        let after_word =
            |text: &'a str| text.strip_prefix("Test ").or_else(|| text.strip_prefix("MemCheck "));
        let (progress, rest) = match after_word(line) {
            Some(rest) => (None, rest),
            None if line.starts_with(|c: char| c.is_ascii_digit()) => {
                let (done, rest) = line.split_once('/')?;
                let (total, rest) = rest.split_once(' ')?;
                let progress = Progress { done: done.parse().ok()?, total: total.parse().ok()? };
                (Some(progress), after_word(rest.trim_start())?)
            }
            None => return None,
        };
        let (number, name_and_status) = rest.trim_start().strip_prefix('#')?.split_once(": ")?;
        Some(Self { progress, number: number.parse().ok()?, name_and_status })
    }

    /// The name, as far as the line alone can tell.
    pub fn name(&self) -> Option<&'a str> {
        self.name_and_status.split_once(" ..").map(|(name, _)| name)
    }

    pub fn is_failure(&self) -> bool {
        self.name_and_status.contains("***")
    }

    /// What follows the dots, if this is a result of the test `name`.
    pub fn status_of(&self, name: &str) -> Option<&'a str> {
        let dotted = self.name_and_status.strip_prefix(name)?.strip_prefix(" .")?;
        Some(dotted.trim_start_matches('.').trim_start())
    }
}

/// The outcome that a status gives, if it is whole enough to give one.
pub(super) fn outcome(status: &str) -> Option<Outcome> {
    if let Some(rest) = status.strip_prefix("Passed ") {
        let is_duration = rest.split_whitespace().count() == 2 && duration_ms(rest).is_some();
        return is_duration.then_some(Outcome::Pass);
    }
    // Before CMake 4.2 a newline follows the code, and `***Exception` is on the next line.
    if status.starts_with("Exit code 0x") {
        return Some(ctest_cause(status));
    }
    let (_, word) = status.split_once("***")?;
    [
        ("Failed", Outcome::Fail),
        ("Exception", Outcome::Crash),
        ("Timeout", Outcome::Timeout),
        ("Skipped", Outcome::Skip),
        ("Not Run", Outcome::NotRun),
    ]
    .into_iter()
    .find_map(|(start, outcome)| word.starts_with(start).then_some(outcome))
}

/// A status without its stars and its duration.
pub(super) fn cause(status: &str) -> String {
    let timed = status.strip_suffix(" sec");
    let words =
        timed.map_or(status, |s| s.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'));
    words.replace("***", " ").trim().trim_end_matches(':').to_owned()
}
