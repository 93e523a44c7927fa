//! Where every format's attempts go: they are checked, numbered and handed on.

use std::{collections::HashMap, hash::BuildHasher};

use foldhash::quality::RandomState;
use regex::regex;
use unskip_model::{Attempt, Outcome, Time, wording::count};

use crate::{
    DottedFolders, Error, Format, Output, Report, SkipMarkers, SuiteNames,
    clock::Clock,
    endings, limits,
    text::{clip, is_damaged},
};

/// How the warning about an incomplete report ends.
pub const BREAKS_OFF: &str = "breaks off before its end, so later results are missing";
const MAX_WARNINGS: usize = 20;

/// What the caller of a reading knows of the project.
#[derive(Debug, Clone, Default)]
pub(crate) struct Options {
    pub suites: SuiteNames,
    pub markers: SkipMarkers,
    pub folders: DottedFolders,
    pub names_doubtful: bool,
}

pub(crate) struct Sink<'a> {
    pub report: Report,
    pub options: &'a Options,
    pub clock: Clock,
    pub step: Step,
    /// The line that is being read has shown its tool.
    pub was_recognised: bool,
    deliver: &'a mut dyn FnMut(Attempt),
    /// Attempts so far by the hash of the test's name, as a million names would not fit.
    numbers: HashMap<u64, u32, RandomState>,
    hasher: RandomState,
    delivered: usize,
    unreadable_names: usize,
}

/// What has happened so far in one step of a CI job, or in a log that has no steps.
#[derive(Default)]
pub(crate) struct Step {
    pub has_failure: bool,
    has_crash: bool,
    /// The line by which the CI system says that the step failed or was stopped.
    pub last_words: Option<String>,
}

impl Step {
    pub fn note(&mut self, attempt: &Attempt) {
        let is_harmless = matches!(attempt.outcome, Outcome::Pass | Outcome::Skip | Outcome::Xfail);
        self.has_failure |= !is_harmless && !attempt.disabled;
        self.has_crash |= attempt.outcome.is_failure() && attempt.outcome != Outcome::Fail;
    }

    /// Whether some result accounts for an exit code that means `exit`.
    pub fn explains(&self, exit: Outcome) -> bool {
        if exit == Outcome::Crash { self.has_crash } else { self.has_failure }
    }
}

impl<'a> Sink<'a> {
    pub fn new(deliver: &'a mut dyn FnMut(Attempt), options: &'a Options) -> Self {
        Self {
            report: Report { complete: true, ..Report::default() },
            options,
            clock: Clock::default(),
            step: Step::default(),
            was_recognised: false,
            deliver,
            numbers: HashMap::default(),
            hasher: RandomState::default(),
            delivered: 0,
            unreadable_names: 0,
        }
    }

    pub fn push(&mut self, mut attempt: Attempt) {
        self.step.note(&attempt);
        let name = attempt.test.as_str();
        let doubtful_pass = attempt.outcome == Outcome::Pass && is_damaged(name);
        if name.is_empty() || name.len() > limits::NAME_BYTES || doubtful_pass {
            self.unreadable_names += 1;
            return;
        }
        self.delivered += 1;
        if self.delivered <= limits::ATTEMPTS {
            let number = self.numbers.entry(self.hasher.hash_one(name)).or_default();
            *number += 1;
            attempt.attempt = *number;
            (self.deliver)(attempt);
        }
    }

    pub fn end_process(&mut self) {
        let (ends, end) = (&mut self.report.process_ends, self.delivered.min(limits::ATTEMPTS));
        if ends.last() != Some(&end) {
            ends.push(end);
        }
    }

    /// An empty output that knows the project's skip markers.
    pub fn output(&self) -> Output {
        Output::new(&self.options.markers)
    }

    pub fn recognise(&mut self, format: Format) {
        self.report.format.get_or_insert(format);
        self.was_recognised = true;
    }

    /// Keeps the first time offered. GoogleTest writes 1970 for "never".
    pub fn started(&mut self, time: &str) {
        if self.report.started_at.is_none() && time.contains('-') {
            let never = Time::from_unix(0).plus_days(1);
            self.report.started_at = time.parse().ok().filter(|time| *time > never);
        }
    }

    /// Keeps the first real name offered. Catch2 writes `tbd`.
    pub fn ran_on(&mut self, host: &str) {
        if self.report.runner.is_none() && !matches!(host, "" | "tbd" | "localhost" | "(empty)") {
            self.report.runner = Some(clip(host, limits::NAME_BYTES).to_owned());
        }
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let (warnings, warning) = (&mut self.report.warnings, warning.into());
        if warnings.len() < MAX_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// Records that a run, or the file, stops before its end.
    pub fn breaks_off(&mut self, what: &str) {
        self.report.complete = false;
        self.warn(format!("{what} {BREAKS_OFF}"));
    }

    pub fn finish(mut self) -> Result<Report, Error> {
        if self.delivered > limits::ATTEMPTS {
            return Err(Error::TooManyAttempts);
        }
        if self.unreadable_names > 0 {
            let results = count(self.unreadable_names, "result");
            self.warn(format!("left out {results} with a missing, damaged or overlong test name"));
        }
        if self.delivered == 0 {
            self.report.warnings.push(match self.report.format {
                Some(format) => format!("no test results: this {format} names no test"),
                None => "no test results: this is no report or log of a known format".to_owned(),
            });
        }
        Ok(self.report)
    }
}

/// An attempt that carries its output if it went wrong. `status` stands in for missing output.
pub(crate) fn attempt(
    test: &str,
    outcome: Outcome,
    duration_ms: Option<u32>,
    output: &Output,
    status: &str,
) -> Attempt {
    let went_wrong = outcome.is_failure() || outcome == Outcome::NotRun;
    let status = match outcome {
        // The driver's word was overruled, or it gave none.
        _ if !matches!(status, "" | "Passed" | "Skipped" | "PASS") => status,
        Outcome::Unfinished => "Started and never finished",
        Outcome::Crash => "Ended in the middle of a test",
        Outcome::NotRun => "Ran no test",
        _ => "Failed",
    };
    let failure = match outcome {
        Outcome::Skip => output.skip_reason(),
        // The exit code is the cause, whatever a wrapper printed.
        Outcome::NotRun if endings::is_loader_error(status) => {
            let mut output = output.clone();
            output.write(&format!("\n{status}"));
            Some(output.failure(status))
        }
        _ => went_wrong.then(|| output.failure(status)),
    };
    Attempt { duration_ms, failure, ..Attempt::new(test, outcome) }
}

/// Gives a skip the message that its report has for it, without the place that it stands in.
pub(crate) fn with_skip_message(mut attempt: Attempt, message: &str) -> Attempt {
    let is_words = |line: &&str| !regex!(r"^(?:SKIPPED|(?:at )?\S+:[0-9]+)?$").is_match(line);
    let reason = message.lines().map(str::trim).find(is_words);
    if let Some(reason) = reason.filter(|_| attempt.outcome == Outcome::Skip) {
        attempt.failure = Some(Output::default().failure(reason));
    }
    attempt
}

pub(crate) fn disabled(test: &str) -> Attempt {
    Attempt { disabled: true, ..Attempt::new(test, Outcome::NotRun) }
}

/// Reads `0.25`, `0.25s`, `0,25` or `1,200.5` seconds.
pub(crate) fn milliseconds(seconds: &str) -> Option<u32> {
    let seconds = seconds.trim().trim_end_matches('s');
    let comma = if seconds.contains('.') { "" } else { "." };
    let seconds: f64 = seconds.parse().or_else(|_| seconds.replace(',', comma).parse()).ok()?;
    (seconds.is_finite() && seconds >= 0.0).then(|| (seconds * 1000.0).round() as u32)
}
