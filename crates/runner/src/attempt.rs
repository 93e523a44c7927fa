//! One test in one fresh process.

use std::{
    fs::File,
    time::{Duration, Instant},
};

use unskip_model::{Attempt, Failure, Outcome, TestName};
use unskip_reports::{Output, Reader, Report, SkipMarkers};

use crate::{
    Context, Error, Result, Update,
    discover::Test,
    framework::Framework,
    helpers,
    host::Slot,
    process::{Ending, Invocation, Streams, TimeLimit},
    start_problem::{StartProblem, describe_exit},
    suite::SuiteOutput,
    transcript::{LineKind, Printed, Transcript},
    verdict::{self, Verdict},
};

/// Of one attempt's output, this much is shown as it comes.
const LIVE_LINES: usize = 200;
const LIVE_LINE_CHARS: usize = 500;

/// What the repeats of a test share.
pub(crate) struct Setup<'a> {
    pub test: &'a Test,
    /// The tests that run before it in its process. Absent if it runs alone.
    pub neighbours: Option<Vec<&'a TestName>>,
    /// Those that run before it in processes of their own.
    pub prelude: Vec<&'a Invocation>,
    pub keeps_stacks: bool,
    pub slot: &'a Slot,
    pub timeout: Option<Duration>,
    pub context: &'a Context<'a>,
}

pub(crate) struct Finished {
    pub attempt: Attempt,
    /// What kept it from starting.
    pub start_problem: Option<StartProblem>,
    /// Its process ran out of time, in this test or another.
    pub hung: bool,
    /// It passed, although it printed what otherwise shows a missing library or device.
    pub false_alarm: bool,
    /// The neighbour that ended the process before the test began.
    pub stopped_by: Option<TestName>,
    pub stacks: Option<std::result::Result<String, String>>,
}

/// What one process left behind.
struct Ended<'a> {
    /// Absent if it ran out of time.
    code: Option<i64>,
    report: Option<Report>,
    printed: Printed,
    suite: Option<SuiteOutput<'a>>,
    duration: Duration,
    stacks: Option<std::result::Result<String, String>>,
}

impl Setup<'_> {
    /// Fails with `Cancelled` if it is interrupted, since it then has no outcome. After a
    /// [false alarm](Finished::false_alarm), the same words excuse no failure.
    pub async fn attempt(&self, after_false_alarm: bool) -> Result<Finished> {
        let name = &self.test.name;
        for earlier in &self.prelude {
            self.run_beside(earlier).await;
        }
        let with_test = self.neighbours.as_ref().map(|others| [&others[..], &[name]].concat());
        let mut ended = match self.execute(with_test.as_deref()).await {
            Err(Error::Start { program, source }) => {
                let why = format!("cannot start {}: {source}", program.display());
                return Ok(Finished::never_started(name, StartProblem::Program(why)));
            }
            ended => ended?,
        };
        if after_false_alarm {
            ended.printed.disregard(LineKind::Infrastructure);
        }
        let mut finished = self.judge(&ended);
        if let Some(why) = self.fault_of_neighbours(&ended, &finished).await? {
            finished = Finished::new(name, Outcome::NotRun, Some(Output::default().failure(&why)));
            let unreached = ended.suite.as_ref().filter(|suite| !suite.has_begun);
            finished.stopped_by = unreached.and_then(|it| it.neighbour.as_deref()).map(Into::into);
        }
        finished.stacks = ended.stacks.take();
        finished.hung = ended.code.is_none();
        finished.attempt.duration_ms = u32::try_from(ended.duration.as_millis()).ok();
        Ok(finished)
    }

    /// Runs another test on the same GPU, whatever comes of it. False if it cannot be run again.
    pub async fn run_beside(&self, other: &Invocation) -> bool {
        let mut other = other.clone();
        self.slot.apply(&mut other.variables, &self.context.variables);
        let (limit, cancellation) =
            (TimeLimit::new(self.timeout(), Duration::ZERO), &self.context.cancellation);
        let ended = other.run(Streams::Apart, &limit, cancellation, |_, _| {}).await;
        ended.is_ok() && !cancellation.is_cancelled()
    }

    pub fn timeout(&self) -> Duration {
        let usual = Duration::from_secs(self.context.settings.timeout_seconds.into());
        self.timeout.or(self.test.properties.timeout).unwrap_or(usual)
    }

    /// Runs `in_suite` in order, or without them, the test's own command.
    async fn execute(&self, in_suite: Option<&[&TestName]>) -> Result<Ended<'_>> {
        let Self { test, context, .. } = *self;
        // A crash leaves an earlier report in place, so each process has a folder of its own.
        let scratch = tempfile::tempdir().map_err(Error::Scratch)?;
        let report_path = scratch.path().join("report.xml");
        let (mut invocation, mut suite) = (test.invocation.clone(), None);
        self.slot.apply(&mut invocation.variables, &context.variables);
        if let Some((tests, program)) = in_suite.zip(test.suite.as_ref()) {
            let (framework, list) = (program.framework, scratch.path().join("tests.txt"));
            invocation.args =
                program.in_order(tests, &list, &report_path).map_err(Error::Scratch)?;
            suite = Some(
                SuiteOutput::new(&test.name, framework, &report_path).map_err(Error::Scratch)?,
            );
        } else if let Some(framework) = test.framework {
            framework.report_to(&report_path, &mut invocation.args);
        }

        let grace = Duration::from_secs(context.settings.grace_seconds.into());
        let mut time_limit = TimeLimit::new(self.timeout(), grace);
        time_limit.keeps_stacks = self.keeps_stacks;
        let fresh = Transcript::new(context.settings, &test.properties.patterns)?;
        let mut transcript = fresh.clone();
        let (mut started, mut lines) = (Instant::now(), 0);
        let streams = if suite.is_some() { Streams::Merged } else { Streams::Apart };
        let hear = |_, piece: &[u8]| {
            let mut text = String::from_utf8_lossy(piece);
            if let Some(suite) = &mut suite {
                let line = suite.see(&text);
                if line.begins_test {
                    time_limit.renew();
                }
                if line.begins_own {
                    (transcript, started) = (fresh.clone(), Instant::now());
                }
                text = line.text.into_owned().into();
            }
            transcript.write(text.as_bytes());
            if !text.is_empty() && suite.as_ref().is_none_or(|suite| suite.has_begun) {
                lines += 1;
                self.show(lines, &text);
            }
        };
        let code = match invocation.run(streams, &time_limit, &context.cancellation, hear).await {
            Ok(Ending::Exited(code)) => Some(code),
            Ok(Ending::TimedOut) => None,
            Ok(Ending::Cancelled) => return Err(Error::Cancelled),
            Err(source) => return Err(Error::Start { program: invocation.program, source }),
        };
        let reader = Reader::default().skipping(SkipMarkers::new(&context.settings.skip_markers));
        let report = match test.framework {
            Some(it) if it.has_helper() => helpers::read_report(&report_path, &test.name),
            _ => File::open(&report_path).ok().and_then(|file| reader.read(file).ok()),
        };
        Ok(Ended {
            code,
            duration: started.elapsed(),
            stacks: time_limit.stacks.take(),
            report,
            printed: transcript.finish(suite.is_none().then_some(&report_path)),
            suite,
        })
    }

    fn show(&self, number: usize, text: &str) {
        let line: String = match number {
            ..=LIVE_LINES => {
                let text = unskip_secrets::scrub(text);
                let printable = text.chars().filter(|it| *it == '\t' || !it.is_control());
                printable.take(LIVE_LINE_CHARS).collect()
            }
            _ if number == LIVE_LINES + 1 => "(the rest of its output is not shown)".to_owned(),
            _ => return,
        };
        (self.context.listener)(Update::Output { test: &self.test.name, line: &line });
    }

    fn judge(&self, ended: &Ended) -> Finished {
        let (test, printed) = (self.test, &ended.printed);
        let Some(code) = ended.own_code() else {
            // What Catch2 prints on SIGTERM looks like a crash, so the signature is not taken from it.
            let failure = Failure {
                excerpt: printed.output.failure(&self.status(ended)).excerpt,
                signature: Output::default().failure("Timeout").signature,
            };
            return Finished::new(&test.name, Outcome::Timeout, Some(failure));
        };
        match verdict::judge(test, code, ended.report.as_ref(), printed) {
            Verdict::Lacks(start_problem) => Finished::never_started(&test.name, start_problem),
            Verdict::Ran(outcome) => {
                let needs_words =
                    outcome.is_failure() || matches!(outcome, Outcome::NotRun | Outcome::Xfail);
                let failure = match outcome {
                    Outcome::Skip => self.reported(ended).or_else(|| printed.output.skip_reason()),
                    _ => needs_words.then(|| self.failure(ended)),
                };
                let false_alarm = outcome == Outcome::Pass && printed.has(LineKind::Infrastructure);
                Finished { false_alarm, ..Finished::new(&test.name, outcome, failure) }
            }
        }
    }

    /// The console's words are preferred, being those that CI logs have, so that signatures compare.
    fn failure(&self, ended: &Ended) -> Failure {
        let silent_console = match self.test.framework {
            Some(Framework::Catch2V2 | Framework::Pytest | Framework::Lit) => true,
            Some(Framework::Catch2V3) => ended.suite.is_some(),
            _ => false,
        };
        let reported = self.reported(ended).filter(|_| silent_console);
        reported.unwrap_or_else(|| ended.printed.output.failure(&self.status(ended)))
    }

    fn reported(&self, ended: &Ended) -> Option<Failure> {
        let rows = self.own_rows(ended).into_iter();
        rows.filter(|row| !matches!(row.outcome, Outcome::Unfinished | Outcome::Pass))
            .find_map(|row| row.failure.clone())
    }

    fn own_rows<'a>(&self, ended: &'a Ended) -> Vec<&'a Attempt> {
        ended.report.iter().flat_map(|report| verdict::own_rows(self.test, report)).collect()
    }

    fn status(&self, ended: &Ended) -> String {
        let hung = || format!("no end after {} s", self.timeout().as_secs_f64());
        ended.code.map_or_else(hung, describe_exit)
    }

    /// Why a process that went wrong says nothing about the test. Where its output cannot tell, the
    /// neighbours are run once more, by themselves.
    async fn fault_of_neighbours(
        &self,
        ended: &Ended<'_>,
        own: &Finished,
    ) -> Result<Option<String>> {
        let Some((suite, neighbours)) = ended.suite.as_ref().zip(self.neighbours.as_ref()) else {
            return Ok(None);
        };
        if own.start_problem.is_some() || neighbours.is_empty() {
            return Ok(None);
        }
        let (rows, status) = (self.own_rows(ended), self.status(ended));
        if let Some(other) =
            suite.neighbour.as_ref().filter(|_| !suite.has_begun && rows.is_empty())
        {
            return Ok(Some(format!("not reached: {other} stopped the program ({status})")));
        }
        let is_its_own = match rows[..] {
            [] => suite.has_begun && !suite.has_passed,
            _ => rows.iter().any(|row| row.outcome.is_failure()),
        };
        if is_its_own || !own.attempt.outcome.is_failure() {
            return Ok(None);
        }
        let without = self.execute(Some(neighbours)).await?;
        let ends_alike = without.code == ended.code && !without.ended_well();
        Ok(ends_alike.then(|| format!("the program ends badly without this test too ({status})")))
    }
}

impl Ended<'_> {
    /// The exit code, less what the neighbours' failures put into it.
    fn own_code(&self) -> Option<i64> {
        let is_theirs = |code| self.suite.as_ref().is_some_and(|suite| suite.explains(code));
        self.code.map(|code| if is_theirs(code) { 0 } else { code })
    }

    fn ended_well(&self) -> bool {
        self.own_code() == Some(0) && !self.printed.output.has_fault()
    }
}

impl Finished {
    fn new(test: &str, outcome: Outcome, failure: Option<Failure>) -> Self {
        let attempt = Attempt { failure, ..Attempt::new(test, outcome) };
        Self {
            attempt,
            start_problem: None,
            hung: false,
            false_alarm: false,
            stopped_by: None,
            stacks: None,
        }
    }

    pub fn never_started(test: &str, start_problem: StartProblem) -> Self {
        let failure = Some(Output::default().failure(start_problem.why()));
        Self { start_problem: Some(start_problem), ..Self::new(test, Outcome::NotRun, failure) }
    }
}
