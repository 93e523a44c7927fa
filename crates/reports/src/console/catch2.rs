//! The console reporter of Catch2 2 and 3.
//!
//! It names a case only when it has something to say about it, so passes show only with `-s`.

use regex::regex;
use unskip_model::Outcome;

use super::{Tool, process::Process};
use crate::{
    Format, Output, limits,
    sink::{Sink, attempt},
};

const WIDTH: usize = 79;

#[derive(Default)]
pub(super) struct Catch2 {
    run: Option<Session>,
}

#[derive(Default)]
struct Session {
    process: Process,
    case: Option<Case>,
    heading: Option<Heading>,
    /// The program said that it skips. A heading is printed late, so that may be the next case.
    may_skip_next: bool,
    failures: usize,
    /// The summary counts no failures but expected ones.
    failures_are_expected: bool,
}

/// A case's name and its sections between two rules, then its place and a row of dots.
#[derive(Default)]
struct Heading {
    name: String,
    last_width: usize,
    name_is_whole: bool,
    rules: usize,
}

#[derive(Default)]
struct Case {
    name: String,
    output: Output,
    passed: bool,
    failed: bool,
    crashed: bool,
    skipped: bool,
    /// It or a neighbour said that it skips.
    is_doubtful: bool,
}

impl Tool for Catch2 {
    fn line(&mut self, text: &str, sink: &mut Sink) {
        let is_seed = text.starts_with("Randomness seeded to: ");
        let is_banner = text.ends_with(" host application.") && text.contains(" is a Catch");
        let is_new = |run: &Session| run.process.has_summary() || run.case.is_some();
        if is_seed || is_banner {
            if self.run.as_ref().is_some_and(is_new) {
                self.end(sink);
            }
            sink.recognise(Format::Catch2Log);
            self.run.get_or_insert_default();
        } else if let Some(run) = &mut self.run {
            run.line(text, sink);
        }
    }

    fn owns_lines(&self) -> bool {
        false
    }

    fn in_test(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.case.is_some())
    }

    fn settle(&mut self, sink: &mut Sink) {
        self.end(sink);
    }

    fn end(&mut self, sink: &mut Sink) {
        let Some(mut run) = self.run.take() else { return };
        run.close_case(sink);
        if !run.process.has_summary() && run.process.results.len() > 0 {
            sink.breaks_off("a Catch2 run");
            run.process.doubt("it has no summary");
        }
        run.process.deliver(sink, |mut result| {
            if run.failures_are_expected && result.outcome == Outcome::Fail {
                (result.outcome, result.failure) = (Outcome::Xfail, None);
            }
            result
        });
    }
}

fn is_rule(text: &str, of: u8) -> bool {
    text.len() == WIDTH && text.bytes().all(|byte| byte == of)
}

impl Session {
    fn line(&mut self, text: &str, sink: &mut Sink) {
        if self.process.has_summary() {
            if !text.starts_with("assertions: ") {
                self.process.line(text);
            }
        } else if is_rule(text, b'-') {
            let heading = self.heading.get_or_insert_default();
            heading.rules += 1;
            // The program printed a rule of its own.
            if heading.rules > 2 || heading.name.is_empty() {
                *heading = Heading { rules: 1, ..Heading::default() };
            }
        } else if let Some(heading) = self.heading.take_if(|_| is_rule(text, b'.')) {
            self.open_case(heading.name, sink);
        } else if text.starts_with("test cases: ") || text.starts_with("All tests passed (") {
            self.sum_up(text, sink);
        } else if let Some(heading) = self.heading.as_mut().filter(|_| !is_assertion(text)) {
            heading.line(text);
        } else {
            self.heading = None;
            self.output(text, sink);
        }
    }

    fn output(&mut self, text: &str, sink: &Sink) {
        let says_skipped = sink.options.markers.are_in(text) || crate::skips::is_told(text);
        // Catch2 indents its messages, and prints them below their own heading.
        let is_message = text.starts_with("  ") || is_assertion(text);
        self.may_skip_next |= says_skipped && !is_message;
        let Some(case) = &mut self.case else { return };
        case.passed |= text.ends_with("PASSED:");
        case.failed |= text.ends_with("FAILED:");
        case.crashed |= text == "due to a fatal error condition:";
        case.skipped |= text.ends_with("SKIPPED:") || (says_skipped && is_message);
        case.is_doubtful |= says_skipped;
        if !is_rule(text, b'=') {
            case.output.line(text);
        }
    }

    fn open_case(&mut self, name: String, sink: &mut Sink) {
        let is_doubtful = std::mem::take(&mut self.may_skip_next);
        if self.case.as_ref().is_none_or(|case| case.name != name) {
            self.close_case(sink);
            self.case = Some(Case { name, is_doubtful, output: sink.output(), ..Case::default() });
        }
    }

    fn close_case(&mut self, sink: &mut Sink) {
        let Some(case) = self.case.take() else { return };
        let outcome = match () {
            () if case.crashed => Outcome::Crash,
            () if case.failed => Outcome::Fail,
            () if case.skipped => Outcome::Skip,
            () if case.passed && !case.is_doubtful => case.output.judge_case(Outcome::Pass),
            () => return,
        };
        self.failures += usize::from(case.failed);
        self.process.push(attempt(&case.name, outcome, None, &case.output, ""), sink);
    }

    fn sum_up(&mut self, text: &str, sink: &mut Sink) {
        self.close_case(sink);
        self.process.sum_up();
        let failed = regex!(r"([0-9]+) failed *(?:\||$)").captures(text);
        let failed = failed.and_then(|found| found[1].parse().ok()).unwrap_or(0);
        self.failures_are_expected = failed == 0 && text.contains(" failed as expected");
        sink.step.has_failure |= failed > 0 || text.contains(" skipped");
        // A case that should fail and does not is counted as failed, and shows only passes.
        if failed > self.failures {
            self.process.doubt("its summary counts a failure that it does not name");
        }
    }
}

fn is_assertion(text: &str) -> bool {
    ["PASSED:", "FAILED:", "SKIPPED:"].iter().any(|word| text.ends_with(word))
}

impl Heading {
    fn line(&mut self, text: &str) {
        // The rest of a name that holds `: ` hangs below that. Sections are indented by two.
        let indent = text.len() - text.trim_start().len();
        let piece = text.trim_start();
        let next_word = piece.split(' ').next().unwrap_or_default();
        let hangs = self.name.find(": ").is_some_and(|colon| indent == colon + 2)
            && self.last_width + next_word.len() >= WIDTH;
        self.name_is_whole |= self.rules > 1 || (indent > 0 && !hangs) || piece.is_empty();
        if self.name_is_whole || self.name.len() > limits::NAME_BYTES {
            return;
        }
        // A line breaks at a space, beside punctuation, or inside a word and with a hyphen.
        let at_punctuation = self.name.ends_with(['.', ':', '/', '-', '=', '*', '&', '+', '\\'])
            && !self.name.ends_with(" -");
        if self.last_width == WIDTH && self.name.ends_with('-') && at_punctuation {
            self.name.pop();
        } else if !(self.name.is_empty() || at_punctuation || piece.starts_with('<')) {
            self.name.push(' ');
        }
        self.name.push_str(piece);
        self.last_width = text.len();
    }
}
