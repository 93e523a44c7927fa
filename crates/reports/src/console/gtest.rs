//! GoogleTest's console output.
//!
//! A result counts only if it names the test that is running: any other is that test's output.

use unskip_model::Outcome;

use super::{Tool, ctest_line};
use crate::{
    Format, Output,
    sink::{Sink, attempt, disabled},
    text::{is_damaged, pattern},
};

/// One of GoogleTest's bracketed lines.
pub(crate) enum Marker<'a> {
    Begin,
    End,
    TearDown,
    Run(&'a str),
    Result { name: &'a str, outcome: Outcome, duration_ms: Option<u32> },
    Disabled(&'a str),
    SuiteFailed(&'a str),
}

impl<'a> Marker<'a> {
    /// It may follow output that did not end its line.
    pub fn find(line: &'a str) -> Option<Self> {
        let marker = pattern!(
            r"\[(?:==========|----------| RUN      |       OK |  FAILED  |  SKIPPED | DISABLED )\] "
        );
        let marker = marker.find_iter(line).last()?;
        let rest = &line[marker.end()..];
        let outcome = match marker.as_str().trim_matches(['[', ']', ' ']) {
            "RUN" => return Some(Self::Run(rest)),
            "DISABLED" => return Some(Self::Disabled(rest)),
            "OK" => Outcome::Pass,
            "SKIPPED" => Outcome::Skip,
            "FAILED" => Outcome::Fail,
            _ if rest.starts_with("Running ") => return Some(Self::Begin),
            _ if rest.contains(" ran.") => return Some(Self::End),
            _ => return rest.ends_with("environment tear-down").then_some(Self::TearDown),
        };
        if let Some(suite) = rest.strip_suffix(": SetUpTestSuite or TearDownTestSuite") {
            return Some(Self::SuiteFailed(suite));
        }
        let timed = rest.strip_suffix(" ms)").and_then(|rest| rest.rsplit_once(" ("));
        let (name, duration_ms) = timed.map_or((rest, None), |(name, ms)| (name, ms.parse().ok()));
        let name = name.split_once(", where ").map_or(name, |(name, _)| name);
        Some(Self::Result { name, outcome, duration_ms })
    }
}

#[derive(Default)]
pub(super) struct Gtest {
    in_run: bool,
    running: Option<Running>,
    /// Failed assertions since the last test: those of a suite's or the program's set-up.
    stray: Option<Output>,
    /// The stray assertions that a suite, named in the summary, may answer for.
    fixture_failure: Option<Output>,
}

#[derive(Default)]
struct Running {
    name: String,
    output: Output,
    /// The shell has reported a death by signal, and no test has gone on since.
    killed: bool,
    /// Another program began a run. It is this test's child, unless this test died unseen.
    saw_other_run: bool,
    saw_damage: bool,
}

impl Tool for Gtest {
    fn line(&mut self, text: &str, sink: &mut Sink) {
        let marker = Marker::find(text);
        let Some(test) = &mut self.running else {
            // CTest's `--verbose` lines are not tests, even if the log lost the start of that run.
            if ctest_line::verbose(text).is_none() {
                self.between_tests(marker, text, sink);
            }
            return;
        };
        match marker {
            Some(Marker::Result { name, outcome, duration_ms }) if name == test.name => {
                let skipped = outcome == Outcome::Pass && test.output.has_skip_marker();
                let outcome = if skipped { Outcome::Skip } else { outcome };
                sink.push(attempt(name, outcome, duration_ms, &test.output, "Failed"));
                self.running = None;
            }
            Some(Marker::Begin) if test.killed => {
                self.end(sink);
                self.in_run = true;
            }
            // The result was damaged, and the program has gone on to its next test.
            Some(Marker::Run(_)) if test.saw_damage && !test.saw_other_run => {
                self.give_up(sink);
                self.between_tests(marker, text, sink);
            }
            _ => {
                test.saw_other_run |= matches!(marker, Some(Marker::Begin));
                test.saw_damage |= is_damaged(text);
                test.killed |= is_death_notice(text);
                test.output.line(text);
            }
        }
    }

    fn has_the_floor(&self) -> bool {
        self.running.as_ref().is_some_and(|test| !test.killed)
    }

    fn in_test(&self) -> bool {
        self.has_the_floor()
    }

    fn end(&mut self, sink: &mut Sink) {
        if self.in_run || self.running.is_some() {
            sink.breaks_off("a GoogleTest run");
        }
        self.give_up(sink);
        *self = Self::default();
    }
}

impl Gtest {
    fn between_tests(&mut self, marker: Option<Marker>, text: &str, sink: &mut Sink) {
        match marker {
            Some(Marker::Begin) => {
                self.end(sink);
                sink.recognise(Format::GtestLog);
                self.in_run = true;
            }
            Some(Marker::Run(name)) => {
                sink.recognise(Format::GtestLog);
                self.fixture_failure = self.stray.take().or(self.fixture_failure.take());
                self.running = Some(Running { name: name.to_owned(), ..Running::default() });
            }
            Some(Marker::TearDown) => {
                self.fixture_failure = self.stray.take().or(self.fixture_failure.take());
            }
            Some(Marker::End) => {
                self.in_run = false;
                if let Some(output) = self.stray.take() {
                    sink.push(attempt("NonTestSuiteFailure.", Outcome::Fail, None, &output, ""));
                }
            }
            Some(Marker::Disabled(name)) if self.in_run => sink.push(disabled(name)),
            Some(Marker::SuiteFailed(suite)) => {
                let output = self.fixture_failure.clone().unwrap_or_default();
                sink.push(attempt(&format!("{suite}."), Outcome::Fail, None, &output, text));
            }
            // `--gtest_brief` announces no test, and prints only the failures.
            Some(Marker::Result { name, outcome: Outcome::Fail, duration_ms: ms @ Some(_) }) => {
                sink.recognise(Format::GtestLog);
                let output = self.stray.take().unwrap_or_default();
                sink.push(attempt(name, Outcome::Fail, ms, &output, "Failed"));
            }
            Some(_) => {}
            None if text.ends_with(": Failure") => self.stray.get_or_insert_default().line(text),
            None => self.stray.iter_mut().for_each(|output| output.line(text)),
        }
    }

    fn give_up(&mut self, sink: &mut Sink) {
        let Some(test) = self.running.take() else { return };
        if test.saw_other_run {
            let name = &test.name;
            sink.warn(format!("{name} never ends, so the runs after it were taken as its output"));
        }
        let outcome = if test.killed { Outcome::Crash } else { Outcome::Unfinished };
        sink.push(attempt(&test.name, outcome, None, &test.output, "Unfinished"));
    }
}

/// What a shell or a sanitizer prints when a program dies.
fn is_death_notice(line: &str) -> bool {
    pattern!(concat!(
        r"(?:^|: line [0-9]+: +[0-9]+ )",
        "(?:Segmentation fault|Aborted|Bus error|Illegal instruction|Floating point exception|",
        r"Killed|Trace/breakpoint trap)(?:$|  | \(core dumped\))|^==[0-9]+==ABORTING"
    ))
    .is_match(line)
}
