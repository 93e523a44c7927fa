//! CTest's console output.
//!
//! `--output-on-failure` prints a failed test's output bare, with nothing to mark its end, and
//! that output can hold a whole CTest run of its own. So after a failure a result counts only if
//! it carries on this run's `n/m` count, or belongs to a test that had already started.

use unskip_model::{Attempt, Outcome};

use super::{
    Tool,
    ctest_line::{self as line, Progress, ResultLine},
    process::Process,
};
use crate::{
    Format, Output,
    clock::Moment,
    limits,
    sink::{Sink, attempt, disabled},
    text::is_damaged,
};

#[derive(Default)]
pub(super) struct Ctest {
    run: Option<Session>,
    /// The results of a memory check that has ended. Its defects are listed after the summary.
    checked: Option<Process>,
}

#[derive(Default)]
struct Session {
    running: Vec<Started>,
    /// The last test to fail, while the lines that follow may be its output.
    failed: Option<Ended>,
    /// A run inside that output.
    inner: Option<InnerRun>,
    progress: Option<Progress>,
    /// Where the colon of a `Start` line stands, which is the same throughout a run.
    start_column: Option<usize>,
    follows_blank: bool,
    is_verbose: bool,
    memory_check: Option<Process>,
}

#[derive(Default)]
struct Started {
    number: u32,
    name: String,
    since: Option<Moment>,
    output: Output,
    /// It was running when the last failure was reported, so it is not part of that one's output.
    predates_failure: bool,
    /// Its `Start` line may have been a failed test's output.
    doubtful: bool,
    /// `--verbose` is listing its command and environment.
    in_preamble: bool,
}

struct Ended {
    test: Started,
    outcome: Outcome,
    cause: String,
    duration_ms: Option<u32>,
    output_is_over: bool,
}

#[derive(Default)]
struct InnerRun {
    progress: Option<Progress>,
    /// One of its tests has started and has no result.
    is_busy: bool,
    /// Its last result was a failure, so a blank line may be its own.
    has_failed: bool,
    /// It has printed its summary, or was killed.
    over: bool,
}

impl Tool for Ctest {
    fn line(&mut self, text: &str, sink: &mut Sink) {
        let header = line::is_header(text);
        if header && self.run.as_ref().is_some_and(|run| run.failed.is_none()) {
            self.end(sink);
        }
        match &mut self.run {
            Some(run) if line::is_summary(text) && run.owns_summary() => self.close(sink),
            Some(run) => run.line(text, sink),
            None if header || opens_headless_run(text) => {
                self.settle(sink);
                sink.recognise(Format::CtestLog);
                let memory_check = text.starts_with(line::MEMCHECK_HEADER).then(Process::default);
                self.run.insert(Session { memory_check, ..Session::default() }).line(text, sink);
            }
            None => {
                if let Some(checked) = &mut self.checked
                    && let Some(name) = line::defective(text)
                {
                    checked.blame(name, "The memory check found defects", sink);
                }
            }
        }
    }

    fn owns_lines(&self) -> bool {
        self.run.is_some()
    }

    fn in_test(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.failed.is_some() || !run.running.is_empty())
    }

    fn settle(&mut self, sink: &mut Sink) {
        self.checked.take().into_iter().for_each(|checked| checked.deliver(sink, |it| it));
    }

    fn end(&mut self, sink: &mut Sink) {
        if self.run.is_some() {
            self.close(sink);
            sink.breaks_off("a CTest run");
            self.checked.iter_mut().for_each(|it| it.doubt("its defects were never listed"));
        }
        self.settle(sink);
    }
}

impl Ctest {
    fn close(&mut self, sink: &mut Sink) {
        let Some(mut run) = self.run.take() else { return };
        run.settle_failure(sink);
        for test in run.running {
            test.give_up(sink);
        }
        self.checked = run.memory_check;
    }
}

/// A log may have lost its first lines, or have been cut down to its results.
fn opens_headless_run(text: &str) -> bool {
    (text.starts_with("    ") && line::start(text).is_some())
        || ResultLine::parse(text).is_some_and(|result| result.name().is_some())
}

impl Session {
    fn line(&mut self, text: &str, sink: &mut Sink) {
        if let Some((number, name)) = line::start(text) {
            self.start(number, name, text, sink);
            // A spoilt newline has joined its result to it.
            if is_damaged(name) && name.contains(" #") {
                self.lose_result();
            }
        } else if let Some(result) = ResultLine::parse(text) {
            if !self.result(&result, sink) {
                self.lose_result();
                self.output(text);
            }
        } else {
            if line::verbose(text).is_none() && is_damaged(text) {
                self.lose_result();
            }
            self.output(text);
        }
        self.follows_blank = text.is_empty();
    }

    /// An unreadable line may have been a failure, and what follows it that test's output.
    fn lose_result(&mut self) {
        if self.failed.is_none() && self.running.len() == 1 {
            self.failed = self.running.pop().map(|test| Ended::new(test, Outcome::Unfinished, ""));
        }
    }

    fn owns_summary(&self) -> bool {
        let is_inner = self.open_inner().is_some_and(|inner| !inner.is_busy);
        self.failed.is_none() || (!is_inner && self.running.iter().all(|test| test.doubtful))
    }

    fn open_inner(&self) -> Option<&InnerRun> {
        self.inner.as_ref().filter(|inner| !inner.over)
    }

    fn start(&mut self, number: u32, name: &str, text: &str, sink: &mut Sink) {
        let column = text.len() - name.len();
        let is_aligned = *self.start_column.get_or_insert(column) == column;
        let mut test = Started::new(number, line::without_run(name), sink);
        if let Some(inner) = &mut self.inner {
            // A blank line ends a failed test's output, even if the run inside it never ended.
            inner.over |= self.follows_blank && is_aligned && !inner.has_failed;
            inner.is_busy = true;
        }
        test.doubtful = self.failed.is_some() && (!is_aligned || self.open_inner().is_some());
        if self.running.len() == limits::RUNNING_TESTS {
            self.running.remove(0).give_up(sink);
        }
        self.running.push(test);
    }

    /// Returns whether the result is this run's own.
    fn result(&mut self, result: &ResultLine, sink: &mut Sink) -> bool {
        // The unreadable line was not this test's result after all.
        let is_found = |lost: &mut Ended| {
            lost.outcome == Outcome::Unfinished && result.status_of(&lost.test.name).is_some()
        };
        self.running.extend(self.failed.take_if(is_found).map(|lost| lost.test));

        let started = self.running.iter().rposition(|test| {
            test.number == result.number && result.status_of(&test.name).is_some()
        });
        if self.failed.is_some() && !self.is_own(result, started) {
            // Its `Start` line was output too. One with none shows no inner run: it may be damage.
            let Some(index) = started else { return false };
            self.running.remove(index);
            let progress = result.progress.or(self.open_inner().and_then(|inner| inner.progress));
            let has_failed = result.is_failure();
            self.inner = Some(InnerRun { progress, has_failed, ..InnerRun::default() });
            return false;
        }
        let name = match started {
            Some(index) => Some(self.running[index].name.as_str()),
            // The two lines disagree on the name, so one of them is damaged.
            None if self.running.iter().any(|test| test.number == result.number) => None,
            // Its output was lost with its `Start` line, and may have shown that nothing ran.
            None if self.is_verbose && !result.is_failure() => None,
            None => result.name(),
        };
        let Some((name, status)) = name.and_then(|name| Some((name, result.status_of(name)?)))
        else {
            return false;
        };
        let Some(outcome) = line::outcome(status) else { return false };
        let unannounced = started.is_none().then(|| Started::new(result.number, name, sink));
        let Some(test) = unannounced.or_else(|| Some(self.running.remove(started?))) else {
            return false;
        };

        self.settle_failure(sink);
        self.progress = result.progress.or(self.progress);
        let ended = Ended::new(test, outcome, status);
        if outcome.is_failure() || status.starts_with("Exit code") {
            self.failed = Some(ended);
            self.running.iter_mut().for_each(|test| test.predates_failure = !test.doubtful);
        } else {
            self.deliver(ended, sink);
        }
        true
    }

    /// Tells this run's results from those in a failed test's output.
    fn is_own(&self, result: &ResultLine, started: Option<usize>) -> bool {
        let started = started.map(|index| &self.running[index]);
        if started.is_none() && self.start_column.is_some() {
            return false;
        }
        let Some(progress) = result.progress else {
            let failed = self.failed.as_ref().map(|failed| failed.test.number);
            return started.map_or(failed == Some(result.number), |test| !test.doubtful);
        };
        // With `-j` and `--repeat until-pass`, the count can stand still.
        let is_same_total = self.progress.is_none_or(|earlier| earlier.total == progress.total);
        if is_same_total && started.is_some_and(|test| test.predates_failure) {
            return true;
        }
        let continues_inner = self
            .open_inner()
            .is_some_and(|inner| inner.progress.is_none_or(|earlier| progress.follows(earlier)));
        let continues_own = match self.progress {
            Some(earlier) => progress.follows(earlier),
            // The failed test has been counted, even where its line does not show it.
            None => progress.done > 1 && started.is_none_or(|test| !test.doubtful),
        };
        continues_own && (!continues_inner || started.is_some_and(|test| !test.doubtful))
    }

    fn output(&mut self, text: &str) {
        self.is_verbose |= self.failed.is_none()
            && line::verbose(text).is_some_and(|(_, text)| line::is_preamble(text));
        if let Some((number, text)) = line::verbose(text)
            && let Some(test) = self.running.iter_mut().rfind(|test| test.number == number)
        {
            test.verbose_output(text);
        } else if let Some(test) = self.running.last_mut().filter(|_| line::explains_not_run(text))
        {
            test.output.line(text);
        } else if let Some(failed) = &mut self.failed {
            if line::is_header(text) {
                self.inner = Some(InnerRun::default());
            } else if let Some(inner) = self.inner.as_mut().filter(|_| line::is_summary(text)) {
                inner.over = true;
            }
            failed.output(text);
        }
    }

    fn settle_failure(&mut self, sink: &mut Sink) {
        self.inner = None;
        if let Some(failed) = self.failed.take() {
            self.deliver(failed, sink);
        }
    }

    fn deliver(&mut self, test: Ended, sink: &mut Sink) {
        match &mut self.memory_check {
            Some(results) => results.push(test.attempt(), sink),
            None => sink.push(test.attempt()),
        }
    }
}

impl Started {
    fn new(number: u32, name: &str, sink: &Sink) -> Self {
        let (since, output) = (sink.clock.now(), sink.output());
        Self { number, name: name.to_owned(), since, output, ..Self::default() }
    }

    fn verbose_output(&mut self, text: &str) {
        if line::is_preamble(text) {
            self.in_preamble = !text.starts_with("Test timeout");
        } else if !(self.in_preamble && text.starts_with(' ')) {
            self.output.line(text);
        }
    }

    fn give_up(self, sink: &mut Sink) {
        if !self.doubtful {
            let duration_ms = sink.clock.ms_since(self.since);
            sink.push(attempt(&self.name, Outcome::Unfinished, duration_ms, &self.output, ""));
        }
    }
}

impl Ended {
    fn new(test: Started, outcome: Outcome, status: &str) -> Self {
        let (cause, duration_ms) = (line::cause(status), line::duration_ms(status));
        Self { test, outcome, cause, duration_ms, output_is_over: false }
    }

    fn output(&mut self, text: &str) {
        let is_rest_of_status = self.duration_ms.is_none()
            && (self.cause.starts_with("Exit code") || self.cause.contains("Regex=["));
        let is_ctests_own = text.starts_with("Could not find executable ")
            || text.strip_prefix("test ").is_some_and(|number| number.parse::<u32>().is_ok());
        if is_rest_of_status {
            self.duration_ms = line::duration_ms(text);
        } else if is_ctests_own {
            self.output_is_over = true;
        } else if !self.output_is_over {
            self.test.output.line(text);
        }
    }

    fn attempt(&self) -> Attempt {
        let Started { name, output, .. } = &self.test;
        if self.cause.ends_with("(Disabled)") {
            disabled(name)
        } else {
            attempt(name, output.judge(self.outcome), self.duration_ms, output, &self.cause)
        }
    }
}
