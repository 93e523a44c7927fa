//! One `testcase` element: its attributes and children, and the attempts that they add up to.

use regex::regex;
use unskip_model::{Attempt, Outcome};

use super::producer::{Producer, Suite, is_listed};
use crate::{
    Output,
    gtest_record::{NEVER_STARTED, failure_text, never_started},
    sink::{Sink, attempt, disabled, milliseconds, with_skip_message},
    status::{ctest_cause, ctest_not_run, lit_outcome},
    text::{clip, is_damaged},
    xml::{append, tokens::Tag},
};

/// Surefire's elements for the failed attempts before a pass, and for those after a failure.
const EARLIER_ATTEMPTS: [&str; 3] = ["flakyFailure", "flakyError", "rerun"];
const LATER_ATTEMPTS: [&str; 2] = ["rerunFailure", "rerunError"];
const MAX_RETRIES: usize = 1000;

#[derive(Default)]
pub(super) struct Case {
    pub name: String,
    pub producer: Producer,
    pub is_damaged: bool,
    status: Status,
    duration_ms: Option<u32>,
    failed: bool,
    skipped: bool,
    expected_to_fail: bool,
    /// The message of its first `failure` or `error`, or else of its `skipped`.
    message: String,
    /// The start of the text of its `failure`, or of each `error`.
    heading: String,
    crashed: bool,
    /// Catch2 left the case at once, as it does for all but a `CHECK`.
    pub was_cut_short: bool,
    output: Output,
    retry: Option<(Output, Option<u32>)>,
    earlier: Vec<Attempt>,
    later: Vec<Attempt>,
}

/// What the `status` and `result` attributes say, often with no child element to repeat it.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Eq, Ord)]
enum Status {
    #[default]
    Ran,
    Unknown,
    NeverStarted,
    /// In the file that `--gtest_list_tests` writes.
    Listed,
    NotRun,
    Skipped,
    Disabled,
    Failed,
    TimedOut,
}

impl Status {
    fn of(tag: &Tag, producer: Producer) -> Self {
        let worded = Self::parse(&tag.get("status")).max(Self::parse(&tag.get("result")));
        let said = worded.max(Self::flagged(tag));
        match producer {
            Producer::Gtest if is_listed(tag) => Self::Listed,
            Producer::Gtest if said == Self::NotRun => Self::Disabled,
            Producer::Gtest if never_started(&tag.get("timestamp")) => said.max(Self::NeverStarted),
            _ if is_damaged(&tag.get("timestamp")) => said.max(Self::Unknown),
            _ => said,
        }
    }

    /// Some producers give a case a flag or a count in place of a child element.
    fn flagged(tag: &Tag) -> Self {
        const FLAGS: [(&str, Status); 4] = [
            ("failures", Status::Failed),
            ("errors", Status::Failed),
            ("disabled", Status::Disabled),
            ("skipped", Status::Skipped),
        ];
        let is_set = |value: &str| {
            value.eq_ignore_ascii_case("true") || value.parse::<u32>().is_ok_and(|count| count > 0)
        };
        FLAGS.iter().find(|(key, _)| is_set(&tag.get(key))).map_or(Self::Ran, |flag| flag.1)
    }

    fn parse(word: &str) -> Self {
        match word.to_ascii_lowercase().as_str() {
            "" | "run" | "completed" | "pass" | "passed" | "success" | "successful" | "ok" => {
                Self::Ran
            }
            "notrun" | "not_run" | "not run" | "untested" => Self::NotRun,
            "skip" | "skipped" | "pending" | "ignored" => Self::Skipped,
            "disabled" | "suppressed" => Self::Disabled,
            "fail" | "failed" | "failure" | "error" | "panicked" | "aborted" => Self::Failed,
            "timeout" | "timedout" => Self::TimedOut,
            _ => Self::Unknown,
        }
    }
}

impl Case {
    pub fn new(tag: &Tag, suite: &Suite, output: Output) -> Self {
        let (producer, name) = suite.identify(tag);
        let (status, duration_ms) = (Status::of(tag, producer), milliseconds(&tag.get("time")));
        Self {
            name,
            producer,
            status,
            duration_ms,
            output,
            is_damaged: !tag.has("name"),
            ..Self::default()
        }
    }

    pub fn open(&mut self, tag: &Tag, parent: &str) {
        let message = tag.get("message");
        let unprefixed = tag.name.rsplit(':').next().unwrap_or_default();
        match unprefixed.to_ascii_lowercase().as_str() {
            _ if self.retry.is_some() => {}
            "failure" | "error" => {
                self.was_cut_short |= tag.name == "error" || !tag.get("type").contains("CHECK");
                self.fail(&message);
            }
            "skipped" | "skip" => {
                self.skipped = true;
                self.was_cut_short |= !message.ends_with("!mayfail");
                self.expected_to_fail |=
                    message.ends_with("!mayfail") || tag.get("type") == "pytest.xfail";
                if !self.failed {
                    self.message = message.into_owned();
                }
            }
            _ if parent == "testcase" && is_retry(tag.name) => {
                let output = Output::of(&format!("{message}\n"));
                self.retry = Some((output, milliseconds(&tag.get("time"))));
            }
            _ => {}
        }
    }

    fn fail(&mut self, message: &str) {
        if !std::mem::replace(&mut self.failed, true) {
            clip(message, 1024).clone_into(&mut self.message);
        }
        match self.producer {
            Producer::Gtest if !message.is_empty() => self.output.write(&failure_text(message)),
            Producer::Ctest | Producer::Catch2 { .. } => {}
            _ => self.output.write(&format!("{message}\n")),
        }
    }

    pub fn text(&mut self, text: &str, element: &str) {
        match (element, &mut self.retry) {
            (_, Some((output, _))) => output.write(text),
            // It repeats the message.
            ("failure", _) if self.producer == Producer::Gtest && !self.message.is_empty() => {}
            ("failure" | "error", _) => {
                append(&mut self.heading, text);
                self.output.write(text);
            }
            ("skipped", _) if self.producer != Producer::Gtest && self.message.is_empty() => {
                append(&mut self.heading, text);
            }
            ("system-out" | "system-err", _) => self.output.write(text),
            _ => {}
        }
    }

    pub fn close(&mut self, element: &str) {
        if element == "skipped" && self.message.is_empty() && !self.failed {
            std::mem::take(&mut self.heading).trim().clone_into(&mut self.message);
        } else if element.starts_with("system-") {
            self.output.write("\n");
        } else if is_retry(element)
            && let Some((output, duration_ms)) = self.retry.take()
        {
            let is_later = LATER_ATTEMPTS.contains(&element);
            let attempts = if is_later { &mut self.later } else { &mut self.earlier };
            if attempts.len() < MAX_RETRIES {
                attempts.push(attempt(&self.name, Outcome::Fail, duration_ms, &output, ""));
            }
        } else if matches!(self.producer, Producer::Catch2 { .. }) {
            // Only the wording tells a signal from an exception.
            let fatal = regex!("(?mR)^(?:SIG[A-Z]+ - |Stack overflow|Divide by zero error)");
            self.crashed |= element == "error" && fatal.is_match(&self.heading);
            self.heading.clear();
        }
    }

    /// Delivers every attempt but the last, which it returns, as a later row may add to it.
    pub fn finish(&mut self, is_whole: bool, sink: &mut Sink) -> Option<Attempt> {
        let own = self.own_attempt(is_whole, sink);
        if self.earlier.is_empty() && self.later.is_empty() {
            return own;
        }
        let mut attempts = self.earlier.drain(..).chain(own).chain(self.later.drain(..));
        let last = attempts.next_back();
        attempts.for_each(|attempt| sink.push(attempt));
        last
    }

    fn own_attempt(&self, is_whole: bool, sink: &mut Sink) -> Option<Attempt> {
        let said = match self.status {
            _ if self.failed || !self.later.is_empty() => self.failure(),
            Status::Failed => Outcome::Fail,
            Status::TimedOut => Outcome::Timeout,
            Status::Disabled => return Some(disabled(&self.name)),
            _ if !is_whole => Outcome::Unfinished,
            Status::Listed => return None,
            Status::NotRun if self.producer == Producer::Ctest => ctest_not_run(&self.message),
            _ if self.expected_to_fail => Outcome::Xfail,
            _ if self.skipped => Outcome::Skip,
            Status::Skipped => Outcome::Skip,
            Status::NotRun | Status::NeverStarted => Outcome::NotRun,
            Status::Unknown => {
                sink.warn("tests with a `status` or `result` of unknown meaning are left out");
                return None;
            }
            Status::Ran if self.is_damaged => return None,
            Status::Ran => Outcome::Pass,
        };
        let outcome = match self.producer {
            Producer::Ctest => self.output.judge(said),
            _ => self.output.judge_case(said),
        };
        if self.producer == Producer::Gtest && self.name.ends_with('.') && !self.failed {
            return None;
        }
        let status = match self.status {
            _ if !self.message.is_empty() => &self.message,
            Status::NeverStarted => NEVER_STARTED,
            _ => "",
        };
        let own = attempt(&self.name, outcome, self.duration_ms, &self.output, status);
        // CTest's message names only the property by which it knew.
        Some(with_skip_message(
            own,
            if self.producer == Producer::Ctest { "" } else { &self.message },
        ))
    }

    fn failure(&self) -> Outcome {
        match self.producer {
            _ if self.crashed => Outcome::Crash,
            _ if self.expected_to_fail => Outcome::Xfail,
            _ if self.status == Status::TimedOut => Outcome::Timeout,
            Producer::Ctest => ctest_cause(&self.message),
            Producer::Pytest if self.message.starts_with("[XPASS(strict)]") => Outcome::Xpass,
            Producer::Lit => lit_outcome(&self.heading).unwrap_or(Outcome::Fail),
            _ => Outcome::Fail,
        }
    }
}

fn is_retry(element: &str) -> bool {
    EARLIER_ATTEMPTS.contains(&element) || LATER_ATTEMPTS.contains(&element)
}
