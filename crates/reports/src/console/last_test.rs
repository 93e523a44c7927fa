//! CTest's `LastTest.log`.
//!
//! It says `Test Passed.` also of a test that was skipped, disabled or never found, so a pass is
//! taken only from the test's own output.

use regex::regex;
use unskip_model::{Outcome, wording::count};

use super::{Tool, ctest_line};
use crate::{
    Format, Output,
    sink::{Sink, attempt, milliseconds},
};

const RULE: &str = "----------------------------------------------------------";

#[derive(Default)]
pub(super) struct LastTest {
    in_run: bool,
    test: Option<Test>,
    /// Why the next test will not run.
    obstacle: Option<String>,
    unproven: usize,
}

#[derive(Default)]
struct Test {
    name: String,
    /// How its last line starts. Its output can imitate any other.
    last_line: String,
    obstacle: Option<String>,
    part: Part,
    output: Output,
    said: Option<Outcome>,
    /// The pattern that decided, if one did.
    reason: String,
    duration_ms: Option<u32>,
}

#[derive(Default, PartialEq)]
enum Part {
    #[default]
    Heading,
    Output,
    Result,
    Reason,
}

impl Tool for LastTest {
    fn line(&mut self, text: &str, sink: &mut Sink) {
        if let Some(test) = self.test.take_if(|test| text.starts_with(&test.last_line)) {
            self.deliver(test, sink);
        } else if let Some(test) = &mut self.test {
            test.line(text);
        } else if text.starts_with("End testing: ") {
            self.in_run = false;
            self.end(sink);
        } else if text.strip_prefix("Start testing: ").is_some_and(is_time) {
            sink.recognise(Format::CtestLastTest);
            self.in_run = true;
        } else if self.in_run {
            self.between_tests(text, sink);
        }
    }

    fn owns_lines(&self) -> bool {
        self.test.is_some()
    }

    fn end(&mut self, sink: &mut Sink) {
        if let Some(test) = self.test.take() {
            sink.push(attempt(&test.name, Outcome::Unfinished, None, &test.output, ""));
        }
        if self.in_run {
            sink.breaks_off("a CTest run");
        }
        if self.unproven > 0 {
            sink.warn(format!(
                "left out {}: LastTest.log says `Test Passed.` of skipped tests too, and the output \
                 shows no pass (use CTest's console log or --output-junit)",
                count(self.unproven, "test")
            ));
        }
        *self = Self::default();
    }
}

fn is_time(text: &str) -> bool {
    regex!(r"^\S+ [0-9]{2} [0-9]{2}:[0-9]{2}").is_match(text)
}

impl LastTest {
    fn between_tests(&mut self, text: &str, sink: &Sink) {
        if let Some(heading) = regex!("^[0-9]+/[0-9]+ Test: ").find(text) {
            let name = &text[heading.end()..];
            self.test = Some(Test::new(name, self.obstacle.take(), sink));
        } else if ctest_line::explains_not_run(text) {
            self.obstacle = Some(text.to_owned());
        }
    }

    fn deliver(&mut self, test: Test, sink: &mut Sink) {
        let (outcome, status) = match (test.said, &test.obstacle) {
            (_, Some(obstacle)) => (Outcome::NotRun, obstacle),
            (Some(said), None) => (test.output.judge(said), &test.reason),
            (None, None) => (Outcome::Unfinished, &test.reason),
        };
        if outcome == Outcome::Pass && !test.output.shows_a_pass() {
            self.unproven += 1;
        } else {
            sink.push(attempt(&test.name, outcome, test.duration_ms, &test.output, status));
        }
    }
}

impl Test {
    fn new(name: &str, obstacle: Option<String>, sink: &Sink) -> Self {
        let last_line = format!("\"{name}\" end time:");
        Self { name: name.into(), last_line, obstacle, output: sink.output(), ..Self::default() }
    }

    fn line(&mut self, text: &str) {
        let seconds = text.strip_prefix("Test time =").and_then(|it| it.strip_suffix(" sec"));
        match (&self.part, text) {
            (Part::Heading, RULE) => self.part = Part::Output,
            (Part::Heading, _) | (Part::Result, RULE) => {}
            (_, "<end of output>") => (self.part, self.said) = (Part::Result, None),
            (Part::Result, "Test Passed.") => self.said = Some(Outcome::Pass),
            (Part::Result, "Test Failed.") => self.said = Some(Outcome::Fail),
            (Part::Result, "Test Pass Reason:") => {
                (self.part, self.said) = (Part::Reason, Some(Outcome::Pass))
            }
            (Part::Result, "Test Fail Reason:") => {
                (self.part, self.said) = (Part::Reason, Some(Outcome::Fail))
            }
            (Part::Result, _) if seconds.is_some() => {
                self.duration_ms = seconds.and_then(milliseconds)
            }
            (Part::Reason, _) => {
                if text.starts_with("Skip regular expression found") {
                    self.said = Some(Outcome::Skip);
                }
                (self.part, self.reason) = (Part::Result, text.to_owned());
            }
            _ => self.output.line(text),
        }
    }
}
