//! GoogleTest's console output.
//!
//! A result counts only if it names a test that is running: any other is that test's output. Ranks
//! and shards that write to one log each run a test of their own at the same time.

use unskip_model::{Attempt, Outcome};

use super::{Tool, ctest_line, process::Process};
use crate::{
    Format, Output,
    clock::Moment,
    endings::is_death,
    gtest_line::Marker,
    limits,
    sink::{Sink, attempt, disabled},
    text::is_damaged,
};

#[derive(Default)]
pub(super) struct Gtest {
    /// Absent until the first of GoogleTest's lines.
    run: Option<Session>,
    /// The output since an assertion failed outside any test.
    stray: Option<Output>,
}

#[derive(Default)]
struct Session {
    process: Process,
    /// The processes that have begun and have not summed up.
    open: usize,
    /// What a rank has in common with the others: the line that opens its run, and its first test.
    heading: String,
    first_test: Option<String>,
    /// Runs that began during a test. They are its children, unless they turn out to be ranks.
    inner: usize,
    inner_may_be_rank: bool,
    /// The run that opens next has said that it is a shard.
    expects_shard: bool,
    running: Vec<Running>,
    /// The last test to end. If another result of its name follows, the first was its output.
    last_test: String,
    in_global_section: bool,
    /// A failure in a suite's set-up or tear-down, which is not named until the summary.
    suite_failure: Option<Output>,
    has_named_suite: bool,
}

#[derive(Default)]
struct Running {
    name: String,
    /// How many processes are in it.
    copies: usize,
    since: Option<Moment>,
    output: Output,
    /// The shell has reported a death by signal, and no test has gone on since.
    killed: bool,
    /// Another program began a run. It is this test's child, unless this test died unseen.
    saw_other_run: bool,
    saw_damage: bool,
    others: Others,
}

/// The tests of other programs in a test's output. If it died unseen, their failures are real.
#[derive(Default)]
struct Others {
    running: Option<(String, Output)>,
    failed: Vec<Attempt>,
}

impl Tool for Gtest {
    fn line(&mut self, text: &str, sink: &mut Sink) {
        let is_idle = self.run.as_ref().is_none_or(|run| run.running.is_empty());
        // CTest's `--verbose` lines are not tests, even if the log lost the start of that run.
        if is_idle && ctest_line::verbose(text).is_some() {
            return;
        }
        let Some(marker) = Marker::find(text) else { return self.output(text, is_idle) };
        let is_brief_failure =
            matches!(marker, Marker::Result { outcome: Outcome::Fail, duration_ms: Some(_), .. });
        if is_brief_failure || matches!(marker, Marker::Begin(_) | Marker::Run(_)) {
            let own_output = self.stray.take_if(|_| is_brief_failure);
            if self.run.as_ref().is_some_and(|run| run.is_ended_by(&marker)) {
                self.end(sink);
            }
            self.stray = own_output.or(self.stray.take());
            sink.recognise(Format::GtestLog);
        }
        let run = self.run.get_or_insert_default();
        run.process.goes_on();
        if !run.take(&marker, text, &mut self.stray, sink) {
            for test in &mut run.running {
                test.others.marker(&marker);
                test.line(text);
            }
        }
    }

    fn owns_lines(&self) -> bool {
        self.run.as_ref().is_some_and(|run| !run.running.is_empty() && !run.is_killed())
    }

    fn settle(&mut self, sink: &mut Sink) {
        if self.run.as_ref().is_some_and(|run| run.open == 0 || run.is_killed()) {
            self.end(sink);
        }
    }

    fn end(&mut self, sink: &mut Sink) {
        let stray = self.stray.take();
        let Some(mut run) = self.run.take() else { return };
        if run.open > 0 || !run.running.is_empty() {
            sink.breaks_off("a GoogleTest run");
        }
        run.in_global_section |= run.process.has_summary();
        run.place_failure(stray, sink);
        if let Some(output) = run.suite_failure.take().filter(|_| !run.has_named_suite) {
            run.process.doubt(&output.failure("Failed").signature);
        }
        run.give_up(sink);
        run.process.deliver(sink, |result| result);
    }
}

impl Gtest {
    fn output(&mut self, text: &str, is_idle: bool) {
        if is_idle && text.ends_with(": Failure") {
            self.stray.get_or_insert_default();
        }
        self.stray.iter_mut().for_each(|output| output.line(text));
        let Some(run) = &mut self.run else { return };
        run.expects_shard |= text.starts_with("Note: This is test shard ");
        run.running.iter_mut().for_each(|test| test.line(text));
        if is_idle && !text.trim_start().starts_with("YOU HAVE ") {
            run.process.line(text);
        }
    }
}

impl Session {
    fn is_killed(&self) -> bool {
        self.running.iter().any(|test| test.killed)
    }

    fn copies(&self) -> usize {
        self.running.iter().map(|test| test.copies).sum()
    }

    /// Whether a line that opens a run or a test belongs to another program than this one.
    fn is_ended_by(&self, marker: &Marker) -> bool {
        match marker {
            Marker::Begin(_) if !self.running.is_empty() => self.is_killed(),
            Marker::Begin(heading) => {
                let is_peer =
                    self.first_test.is_none() || self.heading == *heading || self.expects_shard;
                self.open == 0 || self.process.has_died() || !is_peer
            }
            _ => self.process.has_summary() && self.running.is_empty(),
        }
    }

    /// Returns whether the line is this run's own, and not the output of a test.
    fn take(
        &mut self,
        marker: &Marker,
        text: &str,
        stray: &mut Option<Output>,
        sink: &mut Sink,
    ) -> bool {
        let is_idle = self.running.is_empty();
        match *marker {
            Marker::Begin(heading) => return self.begin(heading),
            Marker::Run(name) => {
                self.place_failure(stray.take(), sink);
                return self.start(name, sink);
            }
            Marker::Result { name, outcome, duration_ms } => {
                if let Some(index) = self.running.iter().position(|test| test.name == name) {
                    self.finish(index, outcome, duration_ms, sink);
                } else if self.has_idle_process() {
                    self.unannounced(name, outcome, duration_ms, stray, sink);
                } else {
                    return false;
                }
            }
            Marker::End { .. } if self.inner > 0 => {
                self.inner -= 1;
                return false;
            }
            _ if !self.has_idle_process() => return false,
            Marker::End { .. } => {
                self.place_failure(stray.take(), sink);
                self.open = self.open.saturating_sub(1);
                if self.open == 0 && is_idle {
                    self.process.sum_up();
                }
            }
            Marker::Section { is_global } => {
                self.place_failure(stray.take(), sink);
                self.in_global_section = is_global;
            }
            Marker::Disabled(name) if self.open > 0 => self.process.push(disabled(name), sink),
            Marker::SuiteFailed(suite) => {
                let output = self.suite_failure.clone().unwrap_or_default();
                let failure = attempt(&format!("{suite}."), Outcome::Fail, None, &output, text);
                self.process.push(failure, sink);
                self.process.fail_suite(suite);
                self.has_named_suite = true;
            }
            Marker::Disabled(_) | Marker::Passed { .. } => {}
        }
        true
    }

    /// Some process is outside any test, so the framework's lines may be its own.
    fn has_idle_process(&self) -> bool {
        self.running.is_empty() || self.copies() < self.open
    }

    fn begin(&mut self, heading: &str) -> bool {
        let is_own = std::mem::take(&mut self.expects_shard) || self.running.is_empty();
        if is_own {
            self.open += 1;
            self.process.is_shared |= self.open > 1;
            heading.clone_into(&mut self.heading);
        } else {
            self.inner += 1;
            self.inner_may_be_rank = self.heading == heading;
            self.running.iter_mut().for_each(|test| test.saw_other_run = true);
        }
        is_own
    }

    fn start(&mut self, name: &str, sink: &mut Sink) -> bool {
        let first_test = self.first_test.get_or_insert_with(|| name.to_owned());
        if self.inner > 0 && self.inner_may_be_rank && first_test == name {
            (self.inner, self.open) = (self.inner - 1, self.open + 1);
            self.process.is_shared = true;
        }
        if let Some(test) = self.running.iter_mut().find(|test| test.name == name) {
            test.copies += 1;
            self.process.is_shared = true;
            return true;
        }
        // The result was damaged, and the program has gone on to its next test.
        if matches!(&self.running[..], [test] if test.saw_damage && !test.saw_other_run) {
            self.give_up(sink);
        }
        let is_own = self.has_idle_process() && self.running.len() < limits::RANKS;
        self.inner_may_be_rank &= is_own;
        if is_own {
            self.running.push(Running::new(name, sink));
        }
        is_own
    }

    fn finish(&mut self, index: usize, said: Outcome, duration_ms: Option<u32>, sink: &mut Sink) {
        let test = &mut self.running[index];
        // A forked child, or a rank that prints only its failures, has no result of its own.
        let is_alone = !self.process.is_shared && !test.saw_other_run;
        let outcome = match said {
            Outcome::Pass if is_alone && test.output.has_failed_assertion() => Outcome::Fail,
            _ => test.output.judge_case(said),
        };
        self.process.push(attempt(&test.name, outcome, duration_ms, &test.output, ""), sink);
        (test.copies, test.killed) = (test.copies - 1, test.killed && test.copies > 1);
        if test.copies == 0 {
            self.last_test = self.running.remove(index).name;
        }
        if self.running.is_empty() {
            // A child does not outlive its test.
            let ranks = std::mem::take(&mut self.inner) * usize::from(self.inner_may_be_rank);
            self.open += ranks;
            self.process.is_shared |= ranks > 0;
        }
    }

    /// `--gtest_brief` announces no test and prints only the failures. The summary lists them again.
    fn unannounced(
        &mut self,
        name: &str,
        outcome: Outcome,
        duration_ms: Option<u32>,
        stray: &mut Option<Output>,
        sink: &mut Sink,
    ) {
        let is_again = name == self.last_test && !self.process.has_summary();
        match outcome {
            Outcome::Pass => {}
            _ if duration_ms.is_some() && (is_again || outcome == Outcome::Fail) => {
                self.process.is_shared |= is_again || self.open > 0;
                let output = stray.take().unwrap_or_default();
                self.process.push(attempt(name, outcome, duration_ms, &output, ""), sink);
            }
            Outcome::Fail if name.contains('.') && !name.contains(' ') => {
                sink.recognise(Format::GtestLog);
                self.process.blame(name, "Failed", sink);
            }
            _ => {}
        }
    }

    fn place_failure(&mut self, stray: Option<Output>, sink: &mut Sink) {
        match stray {
            Some(output) if self.in_global_section => {
                let signature = output.failure("Failed").signature;
                sink.warn(format!("GoogleTest's global set-up or tear-down failed: {signature}"));
                self.process.fail(Outcome::Fail, output);
            }
            Some(output) => self.suite_failure = Some(output),
            None => {}
        }
    }

    fn give_up(&mut self, sink: &mut Sink) {
        for test in self.running.drain(..) {
            let name = &test.name;
            if test.saw_other_run {
                sink.warn(format!(
                    "{name} never ends, so the passes after it were taken as its output"
                ));
            }
            let outcome = if test.killed { Outcome::Crash } else { Outcome::Unfinished };
            let duration_ms = sink.clock.ms_since(test.since).filter(|_| !test.killed);
            self.process.push(attempt(name, outcome, duration_ms, &test.output, ""), sink);
            let Others { running, failed } = test.others;
            let killed = running.filter(|_| test.killed);
            let killed =
                killed.map(|(name, output)| attempt(&name, Outcome::Crash, None, &output, ""));
            failed.into_iter().chain(killed).for_each(|other| self.process.push(other, sink));
        }
    }
}

impl Running {
    fn new(name: &str, sink: &Sink) -> Self {
        let (since, output) = (sink.clock.now(), sink.output());
        Self { name: name.to_owned(), copies: 1, since, output, ..Self::default() }
    }

    fn line(&mut self, text: &str) {
        self.saw_damage |= is_damaged(text);
        self.output.line(text);
        self.others.running.iter_mut().for_each(|(_, output)| output.line(text));
        self.killed |= self.output.has_fault() && is_death(text);
    }
}

impl Others {
    fn marker(&mut self, marker: &Marker) {
        match *marker {
            Marker::Run(name) => self.running = Some((name.to_owned(), Output::default())),
            Marker::Result { name, outcome, duration_ms } => {
                let output = self.running.take_if(|(own, _)| own == name).map(|it| it.1);
                // The summary names a failed test again, with no time.
                let is_result = output.is_some() || duration_ms.is_some();
                if is_result && outcome == Outcome::Fail && self.failed.len() < limits::OUTPUTS {
                    let output = output.unwrap_or_default();
                    self.failed.push(attempt(name, outcome, duration_ms, &output, ""));
                }
            }
            _ => {}
        }
    }
}
