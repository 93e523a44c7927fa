//! CTest's console output.
//!
//! `--output-on-failure` prints a failed test's output bare, with nothing to mark its end, and
//! that output can hold a whole CTest run of its own. So after a failure a result counts only if
//! it carries on this run's `n/m` count, or belongs to a test that had already started.

use unskip_model::Outcome;

use super::{
    Tool,
    ctest_line::{self as line, Progress, ResultLine},
};
use crate::{
    Format, Output, limits,
    sink::{Sink, attempt, disabled},
};

#[derive(Default)]
pub(super) struct Ctest {
    run: Option<Run>,
}

#[derive(Default)]
struct Run {
    running: Vec<Started>,
    /// The last test to fail, while the lines that follow may be its output.
    failed: Option<Ended>,
    /// A run inside that output.
    inner: Option<InnerRun>,
    progress: Option<Progress>,
    /// Where the colon of a `Start` line stands, which is the same throughout a run.
    start_column: Option<usize>,
}

struct Started {
    number: u32,
    name: String,
    output: Output,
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
}

#[derive(Default)]
struct InnerRun {
    progress: Option<Progress>,
    /// It has printed its summary.
    over: bool,
}

impl Tool for Ctest {
    fn line(&mut self, text: &str, sink: &mut Sink) {
        let header = text.starts_with("Test project ");
        if header && self.run.as_ref().is_some_and(|run| run.failed.is_none()) {
            self.end(sink);
        }
        match &mut self.run {
            Some(run) if line::is_summary(text) && run.owns_summary() => self.close(sink),
            Some(run) => run.line(text, sink),
            None if header || opens_headless_run(text) => {
                sink.recognise(Format::CtestLog);
                self.run.insert(Run::default()).line(text, sink);
            }
            None => {}
        }
    }

    fn has_the_floor(&self) -> bool {
        self.run.is_some()
    }

    fn in_test(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.failed.is_some() || !run.running.is_empty())
    }

    fn end(&mut self, sink: &mut Sink) {
        if self.run.is_some() {
            self.close(sink);
            sink.breaks_off("a CTest run");
        }
    }
}

impl Ctest {
    fn close(&mut self, sink: &mut Sink) {
        let Some(mut run) = self.run.take() else { return };
        run.settle_failure(sink);
        for test in run.running {
            test.give_up(sink);
        }
    }
}

/// A log may have lost its first lines, or have been cut down to its results.
fn opens_headless_run(text: &str) -> bool {
    (text.starts_with("    ") && line::start(text).is_some())
        || ResultLine::parse(text).is_some_and(|result| result.name().is_some())
}

impl Run {
    fn line(&mut self, text: &str, sink: &mut Sink) {
        if let Some((number, name)) = line::start(text) {
            self.start(number, name, text, sink);
        } else if let Some(result) = ResultLine::parse(text) {
            if !self.result(&result, sink) {
                self.output(text);
            }
        } else {
            self.output(text);
        }
    }

    fn owns_summary(&self) -> bool {
        let inner_is_open = self.inner.as_ref().is_some_and(|inner| !inner.over);
        self.failed.is_none() || (!inner_is_open && self.running.iter().all(|test| test.doubtful))
    }

    fn start(&mut self, number: u32, name: &str, text: &str, sink: &mut Sink) {
        let column = text.len() - name.len();
        let is_aligned = *self.start_column.get_or_insert(column) == column;
        let mut test = Started::new(number, name);
        test.doubtful = self.failed.is_some()
            && (!is_aligned || self.inner.as_ref().is_some_and(|inner| !inner.over));
        if self.running.len() == limits::RUNNING_TESTS {
            self.running.remove(0).give_up(sink);
        }
        self.running.push(test);
    }

    /// Returns whether the result is this run's own.
    fn result(&mut self, result: &ResultLine, sink: &mut Sink) -> bool {
        let started = self.running.iter().rposition(|test| {
            test.number == result.number && result.status_of(&test.name).is_some()
        });
        if self.failed.is_some() && !self.is_own(result, started) {
            // Its `Start` line was output too.
            started.map(|index| self.running.remove(index));
            let inner = self.inner.get_or_insert_default();
            (inner.progress, inner.over) = (result.progress.or(inner.progress), false);
            return false;
        }
        let name = match started {
            Some(index) => Some(self.running[index].name.as_str()),
            // The two lines disagree on the name, so one of them is damaged.
            None if self.running.iter().any(|test| test.number == result.number) => None,
            None => result.name(),
        };
        let Some((name, status)) = name.and_then(|name| Some((name, result.status_of(name)?)))
        else {
            return false;
        };
        let Some(outcome) = line::outcome(status) else { return false };
        let unannounced = started.is_none().then(|| Started::new(result.number, name));
        let Some(test) = unannounced.or_else(|| Some(self.running.remove(started?))) else {
            return false;
        };

        self.settle_failure(sink);
        self.progress = result.progress.or(self.progress);
        let duration_ms = line::duration_ms(status);
        let cause = if outcome == Outcome::Pass { String::new() } else { line::cause(status) };
        let ended = Ended { test, outcome, cause, duration_ms };
        if outcome.is_failure() || status.starts_with("Exit code") {
            self.failed = Some(ended);
        } else {
            ended.deliver(sink);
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
        let continues_inner =
            self.inner.as_ref().filter(|inner| !inner.over).is_some_and(|inner| {
                inner.progress.map_or(progress.done == 1, |earlier| progress.follows(earlier))
            });
        let continues_own = match self.progress {
            Some(earlier) => progress.follows(earlier),
            None => started.is_none_or(|test| !test.doubtful),
        };
        continues_own && (!continues_inner || started.is_some_and(|test| !test.doubtful))
    }

    fn output(&mut self, text: &str) {
        if let Some((number, text)) = line::verbose(text)
            && let Some(test) = self.running.iter_mut().rfind(|test| test.number == number)
        {
            test.verbose_output(text);
        } else if let Some(test) = self.running.last_mut().filter(|_| explains_not_run(text)) {
            test.output.line(text);
        } else if let Some(failed) = &mut self.failed {
            if text.starts_with("Test project ") {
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
            failed.deliver(sink);
        }
    }
}

fn explains_not_run(text: &str) -> bool {
    ["Unable to find ", "Failed test dependencies:"].iter().any(|start| text.starts_with(start))
}

impl Started {
    fn new(number: u32, name: &str) -> Self {
        let (name, output) = (name.to_owned(), Output::default());
        Self { number, name, output, doubtful: false, in_preamble: false }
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
            sink.push(attempt(&self.name, Outcome::Unfinished, None, &self.output, "Unfinished"));
        }
    }
}

impl Ended {
    fn output(&mut self, text: &str) {
        let is_rest_of_status = self.duration_ms.is_none() && text.starts_with([']', '*']);
        let is_ctests_own = text.starts_with("Could not find executable ")
            || text.strip_prefix("test ").is_some_and(|number| number.parse::<u32>().is_ok());
        if is_rest_of_status {
            self.duration_ms = line::duration_ms(text);
        } else if is_ctests_own {
            self.test.in_preamble = true;
        } else if !self.test.in_preamble {
            self.test.output.line(text);
        }
    }

    fn deliver(self, sink: &mut Sink) {
        let Started { name, output, .. } = &self.test;
        sink.push(if self.cause.ends_with("(Disabled)") {
            disabled(name)
        } else {
            attempt(name, output.judge(self.outcome), self.duration_ms, output, &self.cause)
        });
    }
}
