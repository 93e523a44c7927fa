//! Shows a trial as it goes.

use unskip_model::Outcome;
use unskip_runner::Update;

use crate::Task;

pub(super) fn show(update: Update, task: &Task) {
    match update {
        Update::Warning(message) => task.warn(message),
        Update::Started { test, done, total } => task.progress(test, done, Some(total)),
        Update::Output { test, line } => task.output(format!("{test} | {line}")),
        Update::Finished(attempt) => {
            let seconds = f64::from(attempt.duration_ms.unwrap_or_default()) / 1000.0;
            let (test, number, outcome) = (&attempt.test, attempt.attempt, attempt.outcome);
            let cause = attempt.failure.as_ref().filter(|_| outcome != Outcome::Timeout);
            let cause = cause.map(|it| format!(": {}", it.signature)).unwrap_or_default();
            task.output(format!("{test}, attempt {number}: {outcome} in {seconds:.2} s{cause}"));
        }
    }
}
