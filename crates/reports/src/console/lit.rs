//! lit's console output.

use unskip_model::{Attempt, Outcome, pattern};

use super::Tool;
use crate::{
    Format, Output,
    sink::{Sink, attempt},
    status::lit_outcome,
};

const RULE: &str = "********************";
/// Each try becomes an attempt, so a damaged count must not be believed.
const MAX_TRIES: u32 = 1000;

#[derive(Default)]
pub(super) struct Lit {
    in_run: bool,
    /// The last result, which a block of output may follow.
    last: Option<Ended>,
    in_block: bool,
    /// How many tests the run has, and the position of its last result.
    total: Option<u32>,
    done: u32,
}

struct Ended {
    name: String,
    status: String,
    outcome: Outcome,
    tries: u32,
    output: Output,
    /// The start of its block, where lit says how the test ended.
    heading: String,
}

impl Tool for Lit {
    fn line(&mut self, text: &str, sink: &mut Sink) {
        if self.in_block {
            self.block_line(text);
        } else if text.starts_with(RULE) && text.contains(" TEST '") {
            self.in_block = self.in_run;
        } else if self.last.is_some() && (text.starts_with("Exit Code: ") || text == "Script:") {
            // `--show-all` prints a passing test's output with no heading.
            self.in_block = true;
            self.block_line(text);
        } else if text.starts_with("-- Testing: ") {
            self.end(sink);
            sink.recognise(Format::LitLog);
            self.in_run = true;
        } else if text.starts_with("Testing Time: ") || text.starts_with("Total Discovered Tests") {
            self.in_run = false;
            self.end(sink);
        } else if text.contains(" :: ") {
            self.result(text, sink);
        }
    }

    fn owns_lines(&self) -> bool {
        self.in_run
    }

    fn in_test(&self) -> bool {
        self.in_block
    }

    fn end(&mut self, sink: &mut Sink) {
        self.deliver(sink);
        if self.in_run {
            sink.breaks_off("a lit run");
        }
        *self = Self::default();
    }
}

impl Lit {
    fn block_line(&mut self, text: &str) {
        if text == RULE {
            self.in_block = false;
        } else if let Some(test) = &mut self.last {
            if test.heading.len() < 200 {
                test.heading.extend([text, "\n"]);
            }
            test.output.line(text);
        }
    }

    fn result(&mut self, text: &str, sink: &mut Sink) {
        let result = pattern!(concat!(
            r"^([A-Z]+): (?<suite>.+?) :: (?<path>.+) ",
            r"\((?<done>[0-9]+) of (?<total>[0-9]+)(?:, (?<tries>[0-9]+) of [0-9]+ attempts)?\)$"
        ));
        let Some(found) = result.captures(text) else { return };
        let number = |group| found.name(group).and_then(|digits| digits.as_str().parse().ok());
        let outcome = match &found[1] {
            "PASS" | "FLAKYPASS" | "FIXED" => Outcome::Pass,
            "FAIL" => Outcome::Fail,
            "XFAIL" => Outcome::Xfail,
            "XPASS" => Outcome::Xpass,
            "TIMEOUT" => Outcome::Timeout,
            "UNSUPPORTED" | "SKIPPED" => Outcome::Skip,
            "UNRESOLVED" | "EXCLUDED" => Outcome::NotRun,
            _ => return,
        };
        // A test that prints a rule ends its block early, and may then print results of its own.
        let done = number("done").unwrap_or_default();
        if done <= self.done || self.total.is_some_and(|total| Some(total) != number("total")) {
            return;
        }
        self.deliver(sink);
        sink.recognise(Format::LitLog);
        (self.in_run, self.done, self.total) = (true, done, number("total"));
        // Older versions do not say how many tries a flaky pass took.
        let tries = number("tries").unwrap_or(if &found[1] == "FLAKYPASS" { 2 } else { 1 });
        self.last = Some(Ended {
            name: sink.options.suites.name(&found["suite"], &found["path"]),
            status: found[1].to_owned(),
            outcome,
            tries: tries.min(MAX_TRIES),
            output: sink.output(),
            heading: String::new(),
        });
    }

    fn deliver(&mut self, sink: &mut Sink) {
        let Some(test) = self.last.take() else { return };
        let outcome = match test.outcome {
            Outcome::Fail => lit_outcome(&test.heading).filter(|found| *found != Outcome::Xpass),
            _ => None,
        };
        for _ in 1..test.tries {
            sink.push(attempt(&test.name, Outcome::Fail, None, &Output::default(), "FAIL"));
        }
        let outcome = test.output.judge_case(outcome.unwrap_or(test.outcome));
        sink.push(match test.status.as_str() {
            // It was filtered out, so nothing kept it from starting.
            "EXCLUDED" => Attempt::new(test.name, outcome),
            status => attempt(&test.name, outcome, None, &test.output, status),
        });
    }
}
