//! The output of `pytest -v`, with or without `-s` and `-n`.
//!
//! Results come first, one on each line. Tracebacks and captured output follow the last test, and
//! add no results.

use std::collections::{HashMap, HashSet, VecDeque};

use unskip_model::{Attempt, Outcome};

use super::{Tool, process::Process};
use crate::{
    Format, Output,
    clock::Moment,
    limits, pytest_line as line,
    pytest_line::Progress,
    sink::{Sink, attempt, with_skip_message},
};

const RERUN: &str = "Run again";

#[derive(Default)]
pub(super) struct Pytest {
    session: Option<Session>,
}

#[derive(Default)]
struct Session {
    process: Process,
    /// It has named a test. Without `-v` it never does.
    is_verbose: bool,
    has_workers: bool,
    running: Vec<Running>,
    /// The last test of each worker, whose tear-down may still fail.
    last: HashMap<String, String>,
    failed: HashSet<String>,
    passes: usize,
    /// Sessions that a test has started, and that are part of its output.
    inner: usize,
    report: Option<Report>,
}

struct Running {
    name: String,
    since: Option<Moment>,
    output: Output,
}

/// What pytest prints after the last test.
#[derive(Default)]
struct Report {
    in_summary: bool,
    in_passes: bool,
    section: Option<Section>,
    /// By title, which is a test's name without its module.
    sections: HashMap<String, VecDeque<Section>>,
    kept: usize,
}

struct Section {
    title: String,
    output: Output,
    /// Past the traceback, in what the test printed.
    is_captured: bool,
    is_for_pass: bool,
    is_xpass: bool,
}

impl Tool for Pytest {
    fn line(&mut self, text: &str, sink: &mut Sink) {
        if line::opens_session(text) {
            if self.session.as_ref().is_none_or(|session| !session.may_hold_another()) {
                self.end(sink);
                self.session = Some(Session::default());
                return;
            }
        } else if self.session.is_none() && text.ends_with("%]") {
            // The log has lost its first lines.
            let is_result = Progress::parse(text).is_some_and(|it| it.status.is_some());
            self.session = is_result.then(Session::default);
        }
        self.session.iter_mut().for_each(|session| session.line(text, sink));
    }

    /// Under `-s` a test may run CTest or a GoogleTest program, whose results are wanted too.
    fn owns_lines(&self) -> bool {
        self.session
            .as_ref()
            .is_some_and(|it| it.is_verbose && it.report.is_some() && !it.is_over())
    }

    fn in_test(&self) -> bool {
        self.owns_lines() || self.session.as_ref().is_some_and(|it| !it.running.is_empty())
    }

    fn settle(&mut self, sink: &mut Sink) {
        if self.session.as_ref().is_some_and(Session::is_over) {
            self.end(sink);
        }
    }

    fn end(&mut self, sink: &mut Sink) {
        let Some(mut session) = self.session.take().filter(|it| it.is_verbose) else { return };
        if !session.is_over() {
            sink.breaks_off("a pytest run");
            // The last test's tear-down had yet to end.
            if session.running.is_empty()
                && session.report.is_none()
                && let Some(last) = session.process.results.last_mut()
                && last.outcome == Outcome::Pass
            {
                *last = attempt(&last.test, Outcome::Unfinished, None, &Output::default(), "");
            }
        }
        session.give_up(sink);
        let mut report = session.report.unwrap_or_default();
        report.close_section();
        session.process.deliver(sink, |result| report.explain(result));
    }
}

impl Session {
    fn is_over(&self) -> bool {
        self.process.has_summary()
    }

    /// Whether a session that opens now is some test's output.
    fn may_hold_another(&self) -> bool {
        let is_captured = self.report.as_ref().is_some_and(|report| report.section.is_some());
        let is_alive = |test: &Running| !test.output.has_fault();
        !self.is_over() && (is_captured || (!self.has_workers && self.running.iter().any(is_alive)))
    }

    fn line(&mut self, text: &str, sink: &mut Sink) {
        let totals = text.starts_with('=').then(|| line::totals(text)).flatten();
        self.inner += usize::from(line::opens_session(text));
        if self.is_over() {
            self.process.line(text);
        } else if self.inner > 0 {
            self.inner -= usize::from(totals.is_some());
            self.output(text);
        } else if let Some(totals) = totals {
            self.sum_up(totals, sink);
        } else if let Some(title) = line::report_title(text).filter(|_| self.may_report(text)) {
            let report = self.report.get_or_insert_default();
            report.close_section();
            report.in_summary = title == "short test summary info";
            report.in_passes = title == "PASSES";
        } else if self.report.is_some() {
            self.report_line(text, sink);
        } else if let Some(progress) = Progress::parse(text).filter(|it| self.owns(it)) {
            self.progress(&progress, text, sink);
        } else {
            self.has_workers |= text.starts_with("scheduling tests via ");
            self.late_line(text, sink);
        }
    }

    /// A running test may print a title of its own, in other words than pytest's usual ones.
    fn may_report(&self, title: &str) -> bool {
        self.running.is_empty() || self.has_workers || title.contains("short test summary info")
    }

    /// Another test's line, while one is running, is that test's output.
    fn owns(&self, progress: &Progress) -> bool {
        let is_running = |test: &Running| test.name == line::name(progress.node);
        self.has_workers || !progress.worker.is_empty() || self.running.iter().all(is_running)
    }

    fn progress(&mut self, progress: &Progress, text: &str, sink: &mut Sink) {
        sink.recognise(Format::PytestLog);
        self.is_verbose = true;
        self.has_workers |= !progress.worker.is_empty();
        let name = line::name(progress.node);
        match progress.status {
            Some(status) => self.result(name, status, progress.rest, progress.worker, sink),
            None => {
                let is_new = self.running.iter().all(|test| test.name != name);
                if is_new && self.running.len() < limits::RUNNING_TESTS {
                    let (since, output) = (sink.clock.now(), sink.output());
                    self.running.push(Running { name, since, output });
                }
                if !text.ends_with(progress.node) {
                    self.late_line(progress.rest, sink);
                }
            }
        }
    }

    /// Under `-s`, or with live logs, a test's output stands between its name and its result.
    fn late_line(&mut self, text: &str, sink: &mut Sink) {
        if self.has_workers {
            return self.output(text);
        }
        match (line::late_status(text), self.running.first()) {
            (Some((before, status, reason)), Some(test)) => {
                let name = test.name.clone();
                self.output(before);
                self.result(name, status, reason, "", sink);
            }
            // What was taken for the result was the test's output.
            (Some((_, "FAILED" | "ERROR", _)), None) => {
                if let Some(name) = self.last.get("") {
                    self.process.blame(name, "Failed", sink);
                }
            }
            // A plugin's word, of unknown meaning.
            (None, Some(_)) if line::ends_with_progress(text) => self.running.clear(),
            _ => self.output(text),
        }
    }

    fn output(&mut self, text: &str) {
        match (&mut self.report, &mut self.running[..]) {
            (Some(report), _) => report.output(text),
            (None, []) => self.process.line(text),
            (None, running) => running.iter_mut().for_each(|test| test.output.line(text)),
        }
    }

    fn result(&mut self, name: String, status: &str, reason: &str, worker: &str, sink: &mut Sink) {
        let place = self.running.iter().position(|test| test.name == name);
        let is_tear_down = place.is_none() && self.last.get(worker) == Some(&name);
        let said = match status {
            "ERROR" if is_tear_down => return self.process.blame(&name, "Tear-down failed", sink),
            "PASSED" => Outcome::Pass,
            "FAILED" | "ERROR" | "RERUN" => Outcome::Fail,
            "SKIPPED" => Outcome::Skip,
            "XFAIL" => Outcome::Xfail,
            "XPASS" => Outcome::Xpass,
            _ if status.starts_with("SUBFAIL") => return self.process.blame(&name, "Failed", sink),
            _ => return,
        };
        let output = place.map_or_else(Output::default, |place| self.running.remove(place).output);
        // The workers' output cannot be told apart, and a crashed worker's test is called failed.
        let outcome = if self.has_workers { said } else { output.judge_case(said) };
        let words = if status == "RERUN" { RERUN } else { reason };
        let result = with_skip_message(attempt(&name, outcome, None, &output, words), reason);
        self.process.push(result, sink);
        self.passes += usize::from(said == Outcome::Pass);
        if status == "RERUN" {
            self.last.remove(worker);
            return;
        }
        if said == Outcome::Fail && self.failed.len() < limits::OUTPUTS {
            self.failed.insert(name.clone());
        }
        if self.last.len() < limits::RUNNING_TESTS {
            self.last.insert(worker.to_owned(), name);
        }
    }

    fn report_line(&mut self, text: &str, sink: &mut Sink) {
        let Some(report) = &mut self.report else { return };
        if report.in_summary {
            let name = line::listed_failure(text).map(line::name);
            // A repeated test has passes of its own beside its failure.
            if let Some(name) = name.filter(|name| self.is_verbose && !self.failed.contains(name)) {
                self.process.blame(&name, "Failed", sink);
            }
        } else if let Some(title) = line::section_title(text) {
            report.close_section();
            let title = title.strip_prefix("ERROR collecting ").map_or(title.into(), line::name);
            let (output, is_for_pass) = (sink.output(), report.in_passes);
            report.section =
                Some(Section { title, output, is_for_pass, is_captured: false, is_xpass: false });
        } else {
            report.output(text);
        }
    }

    fn sum_up<'a>(&mut self, totals: impl Iterator<Item = (&'a str, &'a str)>, sink: &mut Sink) {
        let mut passed = totals.filter(|(_, kind)| *kind == "passed");
        if passed.next().and_then(|(count, _)| count.parse().ok()).unwrap_or(0) < self.passes {
            self.process.doubt("its summary counts fewer passes than its lines show");
        }
        self.give_up(sink);
        self.process.sum_up();
    }

    fn give_up(&mut self, sink: &mut Sink) {
        for Running { name, since, output } in self.running.drain(..) {
            let outcome = if output.has_fault() { Outcome::Crash } else { Outcome::Unfinished };
            let duration_ms = sink.clock.ms_since(since).filter(|_| !output.has_fault());
            self.process.push(attempt(&name, outcome, duration_ms, &output, ""), sink);
        }
    }
}

impl Report {
    /// Of a traceback only the error is kept, which is also what pytest's JUnit starts with.
    fn output(&mut self, text: &str) {
        let Some(section) = &mut self.section else { return };
        if text.starts_with('-') && text.trim_start_matches('-').starts_with(" Captured ") {
            section.is_captured = true;
        } else if section.is_captured {
            section.output.line(text);
        } else if let Some(error) = text.strip_prefix("E ") {
            section.output.line(error.strip_prefix("  ").unwrap_or(error));
        } else {
            section.is_xpass |= text.starts_with("[XPASS(strict)]");
        }
    }

    fn close_section(&mut self) {
        if let Some(section) = self.section.take().filter(|_| self.kept < limits::OUTPUTS) {
            self.kept += 1;
            self.sections.entry(section.title.clone()).or_default().push_back(section);
        }
    }

    /// Adds what the test's section tells.
    fn explain(&mut self, result: Attempt) -> Attempt {
        let is_rerun = result.failure.as_ref().is_some_and(|failure| failure.excerpt == RERUN);
        let name = result.test.as_str();
        let dots = name.match_indices('.').map(|(at, _)| at + 1);
        let mut titles = [0].into_iter().chain(dots).map(|at| &name[at..]);
        let title = titles.find(|title| self.sections.contains_key(*title));
        let is_told = !is_rerun && matches!(result.outcome, Outcome::Pass | Outcome::Fail);
        let sections = title.filter(|_| is_told).and_then(|title| self.sections.get_mut(title));
        // Two modules can have a test of one name, of which one passed.
        let section = sections.and_then(|sections| {
            let is_pass = result.outcome == Outcome::Pass;
            sections.remove(sections.iter().position(|section| section.is_for_pass == is_pass)?)
        });
        let Some(Section { output, is_xpass, .. }) = section else { return result };
        let outcome = if is_xpass { Outcome::Xpass } else { output.judge_case(result.outcome) };
        attempt(name, outcome, None, &output, "")
    }
}
