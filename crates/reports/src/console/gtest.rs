//! GoogleTest's console output.
//!
//! A result counts only if it names the test that is running: any other is that test's output.

use unskip_model::{Attempt, Outcome};

use super::{Tool, ctest_line, gtest_line::Marker};
use crate::{
    Format, Output,
    endings::death_notice,
    sink::{Sink, attempt, disabled},
    text::is_damaged,
};

#[derive(Default)]
pub(super) struct Gtest {
    in_run: bool,
    running: Option<Running>,
    /// The last result. If another of its name follows, this one was the test's own output.
    ended: Option<Attempt>,
    /// The output since an assertion failed outside any test.
    stray: Option<Output>,
    in_global_section: bool,
    /// The last such output of a suite, which is not named until the summary.
    suite_failure: Output,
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
    /// Runs of this same test that its children have started and not ended.
    namesakes: u32,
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
            Some(Marker::Result { name, .. }) if name == test.name && test.namesakes > 0 => {
                test.namesakes -= 1
            }
            Some(Marker::Run(name)) if name == test.name && test.saw_other_run => {
                test.namesakes += 1
            }
            Some(Marker::Result { name, outcome, duration_ms }) if name == test.name => {
                let outcome = test.output.judge_case(outcome);
                self.ended = Some(attempt(name, outcome, duration_ms, &test.output, ""));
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
                test.killed |= death_notice(text).is_some();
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
        self.ended.take().into_iter().for_each(|ended| sink.push(ended));
        self.give_up(sink);
        *self = Self::default();
    }
}

impl Gtest {
    fn between_tests(&mut self, marker: Option<Marker>, text: &str, sink: &mut Sink) {
        if let Some(marker) = &marker
            && let Some(ended) = self.ended.take()
        {
            match *marker {
                Marker::Result { name, outcome, duration_ms } if ended.test == name => {
                    let output = self.stray.take().unwrap_or_default();
                    self.ended = Some(attempt(name, outcome, duration_ms, &output, ""));
                    return;
                }
                _ => sink.push(ended),
            }
        }
        match marker {
            Some(Marker::Begin) => {
                self.end(sink);
                sink.recognise(Format::GtestLog);
                self.in_run = true;
            }
            Some(Marker::Run(name)) => {
                sink.recognise(Format::GtestLog);
                self.place_stray_failure(sink);
                self.running = Some(Running {
                    name: name.to_owned(),
                    output: sink.output(),
                    ..Running::default()
                });
            }
            Some(Marker::Section { is_global }) => {
                self.place_stray_failure(sink);
                self.in_global_section = is_global;
            }
            Some(Marker::End { .. }) => {
                self.place_stray_failure(sink);
                self.in_run = false;
            }
            Some(Marker::Disabled(name)) if self.in_run => sink.push(disabled(name)),
            Some(Marker::SuiteFailed(suite)) => {
                let name = format!("{suite}.");
                sink.push(attempt(&name, Outcome::Fail, None, &self.suite_failure, text));
            }
            // `--gtest_brief` announces no test, and prints only the failures.
            Some(Marker::Result { name, outcome: Outcome::Fail, duration_ms: ms @ Some(_) }) => {
                sink.recognise(Format::GtestLog);
                let output = self.stray.take().unwrap_or_default();
                sink.push(attempt(name, Outcome::Fail, ms, &output, ""));
            }
            Some(_) => {}
            None if text.ends_with(": Failure") => self.stray.get_or_insert_default().line(text),
            None => self.stray.iter_mut().for_each(|output| output.line(text)),
        }
    }

    fn place_stray_failure(&mut self, sink: &mut Sink) {
        match self.stray.take() {
            Some(output) if self.in_global_section => {
                let signature = output.failure("Failed").signature;
                sink.warn(format!("GoogleTest's global set-up or tear-down failed: {signature}"));
            }
            Some(output) => self.suite_failure = output,
            None => {}
        }
    }

    fn give_up(&mut self, sink: &mut Sink) {
        let Some(test) = self.running.take() else { return };
        if test.saw_other_run {
            let name = &test.name;
            sink.warn(format!("{name} never ends, so the runs after it were taken as its output"));
        }
        let outcome = if test.killed { Outcome::Crash } else { Outcome::Unfinished };
        sink.push(attempt(&test.name, outcome, None, &test.output, ""));
    }
}
