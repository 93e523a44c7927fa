//! One test in one fresh process.

use std::{
    fs::File,
    path::Path,
    time::{Duration, Instant},
};

use unskip_model::{Attempt, Failure, Outcome};
use unskip_reports::{Output, Reader, Report, SkipMarkers};

use crate::{
    Context, Error, Result, Stop, Update,
    discover::Test,
    framework::Framework,
    host::Slot,
    process::{Ending, Invocation, Patience},
    transcript::{Heard, Sign, Transcript},
    verdict::{self, Verdict},
};

/// Of one attempt's output, this much is shown as it comes.
const LIVE_LINES: usize = 200;
const LIVE_LINE_CHARS: usize = 500;

pub(crate) struct Finished {
    pub attempt: Attempt,
    /// Why the whole trial should end here.
    pub stop: Option<Stop>,
    /// It passed, although it printed what otherwise shows a missing library or device.
    pub false_alarm: bool,
}

/// Fails with `Cancelled` if it is interrupted, since it then has no outcome. After a
/// [false alarm](Finished::false_alarm), the same words excuse no failure.
pub(crate) async fn run(
    test: &Test,
    slot: &Slot,
    timeout: Option<Duration>,
    after_false_alarm: bool,
    context: &Context<'_>,
) -> Result<Finished> {
    // A crash leaves an earlier report in place, so each attempt has a folder of its own.
    let scratch = tempfile::tempdir().map_err(Error::Scratch)?;
    let report_path = scratch.path().join("report.xml");
    let seconds = |seconds: u32| Duration::from_secs(seconds.into());
    let patience = Patience {
        timeout: timeout
            .or(test.properties.timeout)
            .unwrap_or(seconds(context.settings.timeout_seconds)),
        grace: seconds(context.settings.grace_seconds),
    };

    let mut transcript = Transcript::new(context.settings, &test.properties.patterns)?;
    let (started, mut lines) = (Instant::now(), 0);
    let ending = invocation(test, slot, &report_path, context)
        .run(patience, &context.cancellation, |_, piece| {
            transcript.write(piece);
            lines += 1;
            show(test, lines, piece, context);
        })
        .await;
    let duration_ms = u32::try_from(started.elapsed().as_millis()).ok();
    let mut heard = transcript.finish(Some(&report_path));
    if after_false_alarm {
        heard.disregard(Sign::Infrastructure);
    }

    let mut finished = match ending {
        Ok(Ending::Cancelled) => return Err(Error::Cancelled),
        Ok(Ending::Exited(code)) => exited(test, code, &report_path, &heard, context),
        Ok(Ending::TimedOut) => timed_out(test, patience.timeout, &heard),
        Err(error) => {
            let program = test.invocation.program.display();
            never_started(&test.name, format!("cannot start {program}: {error}"))
        }
    };
    finished.attempt.duration_ms = duration_ms;
    Ok(finished)
}

fn invocation(test: &Test, slot: &Slot, report_path: &Path, context: &Context) -> Invocation {
    let mut invocation = test.invocation.clone();
    slot.apply(&mut invocation.variables, &context.variables);
    if let Some(framework) = test.framework {
        framework.report_to(report_path, &mut invocation.args);
    }
    invocation
}

fn show(test: &Test, number: usize, piece: &[u8], context: &Context) {
    let line: String = match number {
        ..=LIVE_LINES => {
            let text = String::from_utf8_lossy(piece);
            unskip_secrets::scrub(&text)
                .chars()
                .filter(|it| *it == '\t' || !it.is_control())
                .take(LIVE_LINE_CHARS)
                .collect()
        }
        _ if number == LIVE_LINES + 1 => "(the rest of its output is not shown)".to_owned(),
        _ => return,
    };
    (context.listener)(Update::Output { test: &test.name, line: &line });
}

fn exited(
    test: &Test,
    code: i64,
    report_path: &Path,
    heard: &Heard,
    context: &Context,
) -> Finished {
    let reader = Reader::default().skipping(SkipMarkers::new(&context.settings.skip_markers));
    let report = File::open(report_path).ok().and_then(|file| reader.read(file).ok());
    match verdict::judge(test, code, report.as_ref(), heard) {
        Verdict::Infrastructure(why) => never_started(&test.name, why),
        Verdict::Ran(outcome) => {
            let needs_words = outcome.is_failure() || outcome == Outcome::NotRun;
            let failure = needs_words.then(|| failure(test, code, report.as_ref(), heard));
            let attempt = Attempt { failure, ..Attempt::new(test.name.clone(), outcome) };
            let false_alarm = outcome == Outcome::Pass && heard.has(Sign::Infrastructure);
            Finished { attempt, stop: None, false_alarm }
        }
    }
}

/// The console's words are preferred, being those that CI logs have, so that signatures compare.
fn failure(test: &Test, code: i64, report: Option<&Report>, heard: &Heard) -> Failure {
    let status = verdict::describe_exit(code);
    let silent_console = test.framework == Some(Framework::Catch2V2);
    let rows = report.filter(|_| silent_console).map(|report| verdict::own_rows(test, report));
    let reported = rows.into_iter().flatten().find_map(|row| row.failure.clone());
    reported.unwrap_or_else(|| heard.output.failure(&status))
}

/// What Catch2 prints on SIGTERM looks like a crash, so the signature is not taken from it.
fn timed_out(test: &Test, timeout: Duration, heard: &Heard) -> Finished {
    let status = format!("no end after {} s", timeout.as_secs_f64());
    let failure = Failure {
        excerpt: heard.output.failure(&status).excerpt,
        signature: Output::default().failure("Timeout").signature,
    };
    let attempt = Attempt::new(test.name.clone(), Outcome::Timeout);
    Finished {
        attempt: Attempt { failure: Some(failure), ..attempt },
        stop: None,
        false_alarm: false,
    }
}

pub(crate) fn never_started(test: &str, why: String) -> Finished {
    let failure = Some(Output::default().failure(&why));
    let attempt = Attempt { failure, ..Attempt::new(test, Outcome::NotRun) };
    Finished { attempt, stop: Some(Stop::Infrastructure { why }), false_alarm: false }
}
