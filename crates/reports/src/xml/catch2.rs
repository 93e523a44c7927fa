//! The XML reporter of Catch2 2 and 3.

use unskip_model::Outcome;

use super::{Schema, append, tokens::Tag};
use crate::{
    Output,
    sink::{Sink, attempt, milliseconds},
};

#[derive(Default)]
pub(super) struct Catch2 {
    case: Option<Case>,
}

#[derive(Default)]
struct Case {
    name: String,
    should_fail: bool,
    may_fail: bool,
    /// Catch2's own verdict, which is true for a skip and for an expected failure as well.
    success: Option<bool>,
    duration_ms: Option<u32>,
    failed: bool,
    crashed: bool,
    skipped: bool,
    is_damaged: bool,
    /// The macro of the failed expression that is open, and the expression.
    assertion: Option<(String, String)>,
    output: Output,
}

impl Schema for Catch2 {
    const CASE: &str = "TestCase";

    fn open(&mut self, tag: &Tag, parent: &str, sink: &mut Sink) {
        if tag.name == Self::CASE {
            let tags = tag.get("tags");
            self.case = Some(Case {
                name: tag.get("name").into_owned(),
                should_fail: tags.contains("!shouldfail"),
                may_fail: tags.contains("!mayfail"),
                is_damaged: crate::text::is_damaged(&tags),
                output: sink.output(),
                ..Case::default()
            });
        } else if let Some(case) = &mut self.case {
            case.open(tag, parent);
        }
    }

    fn text(&mut self, text: &str, element: &str) {
        let Some(case) = &mut self.case else { return };
        match (element, &mut case.assertion) {
            ("Original", Some((_, expression))) => append(expression, text),
            ("Original" | "Expanded", None) => {}
            _ if text.trim().is_empty() => {}
            _ => case.output.write(text),
        }
    }

    fn close(&mut self, element: &str, sink: &mut Sink) {
        let Some(case) = &mut self.case else { return };
        match (element, &case.assertion) {
            ("Original", Some((kind, expression))) if !kind.is_empty() => {
                case.output.write(&format!("  {kind}( {} )\nwith expansion:", expression.trim()));
            }
            ("Expression", _) => case.assertion = None,
            ("Warning" | "StdOut" | "StdErr", _) => case.output.write("\n"),
            (Self::CASE, _) => self.deliver(sink),
            _ => {}
        }
    }

    fn damage(&mut self) {
        self.case.iter_mut().for_each(|case| case.is_damaged = true);
    }

    fn cut_off(&mut self, sink: &mut Sink) {
        if let Some(case) = &mut self.case {
            // The output that follows a success may hold the skip marker.
            (case.success, case.is_damaged) = (case.success.filter(|success| !success), false);
        }
        self.deliver(sink);
    }
}

impl Catch2 {
    fn deliver(&mut self, sink: &mut Sink) {
        let Some(case) = self.case.take() else { return };
        let outcome = case.outcome();
        if !(case.is_damaged && matches!(outcome, Outcome::Pass | Outcome::Unfinished)) {
            sink.push(attempt(&case.name, outcome, case.duration_ms, &case.output, ""));
        }
    }
}

impl Case {
    fn open(&mut self, tag: &Tag, parent: &str) {
        match tag.name {
            "OverallResult" if parent == Catch2::CASE => {
                self.success = tag.get("success").parse().ok();
                self.is_damaged |= self.success.is_none();
                self.skipped |= !matches!(&*tag.get("skips"), "" | "0");
                self.duration_ms = milliseconds(&tag.get("durationInSeconds"));
            }
            "Expression" if tag.get("success") != "true" => {
                let kind = tag.get("type");
                // These report a false expression, but do not fail the test.
                if !kind.ends_with("_NOFAIL") && !kind.starts_with("CHECKED_") {
                    self.fail(tag);
                    self.assertion = Some((kind.into_owned(), String::new()));
                }
            }
            "Exception" | "Failure" | "FatalErrorCondition" => {
                self.crashed |= tag.name == "FatalErrorCondition";
                if self.assertion.is_none() {
                    self.fail(tag);
                }
            }
            "Skip" => {
                self.skipped = true;
                self.heading(tag, "SKIPPED");
            }
            _ => {}
        }
    }

    /// Words a failure as the console reporter does, so that both give one signature.
    fn fail(&mut self, tag: &Tag) {
        self.failed = true;
        self.heading(tag, "FAILED");
    }

    fn heading(&mut self, tag: &Tag, word: &str) {
        self.output.write(&format!("\n{}:{}: {word}:\n", tag.get("filename"), tag.get("line")));
    }

    fn outcome(&self) -> Outcome {
        match self.success {
            _ if self.crashed => Outcome::Crash,
            None => Outcome::Unfinished,
            Some(false) if self.should_fail && !self.failed => Outcome::Xpass,
            Some(false) => Outcome::Fail,
            Some(true) if self.failed && (self.may_fail || self.should_fail) => Outcome::Xfail,
            Some(true) if self.skipped || self.output.says_skipped() => Outcome::Skip,
            Some(true) if self.should_fail => Outcome::Xfail,
            Some(true) if self.failed => Outcome::Fail,
            Some(true) => self.output.judge_case(Outcome::Pass),
        }
    }
}
