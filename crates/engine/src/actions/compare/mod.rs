//! Shows what a change did to tests: between two logs, and to the people on a pull request.

mod comment;
mod log;
mod pull_request;
mod record;

use std::{collections::BTreeSet, path::Path};

use serde::Serialize;
use unskip_model::{Outcome, Target, TestName, Time};
use unskip_reports::System;
use unskip_triage::{before_after, states::Attempts};

use self::log::Log;
pub use self::{
    comment::{comment_text, keep_comment, markdown},
    pull_request::pull_request,
    record::record_fixes,
};
use crate::{Error, Result, Task, project::settings::Settings, views::results::PullFailure};

/// A test that failed in either log, or has stopped running.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct LogChange {
    #[serde(flatten)]
    pub row: PullFailure,
    pub before: Attempts,
    pub after: Attempts,
    /// When the later log was made.
    #[serde(skip)]
    at: Time,
}

/// Each path is a report, a log, an evidence file, or a folder or archive of them. It needs no
/// project. The new failures come first.
pub fn compare_logs(
    [before, after]: [&Path; 2],
    target: Option<&Target>,
    settings: &Settings,
    now: Time,
    task: &Task,
) -> Result<Vec<LogChange>> {
    let read = |path| Log::read(path, target, settings, now, task);
    let (before, after) = (read(before)?, read(after)?);
    if before.tests().next().is_none() {
        return Err(Error::input(format!("{} names no test", before.job.name)));
    }
    if let Some((one, other)) = before.system.zip(after.system).filter(|(a, b)| log::differ(*a, *b))
    {
        return Err(Error::input(format!(
            "the logs cannot be compared: one is from {one:?}, and the other from {other:?}"
        ))
        .with_hint("A pass on another system shows no fix. Make both on the one that failed."));
    }
    if before.system == Some(System::Windows) && after.system.is_none() {
        task.warn(format!(
            "{} is from Windows, and nothing shows that {} is",
            before.job.name, after.job.name
        ));
    }
    let tests: BTreeSet<_> = before.tests().chain(after.tests()).collect();
    let change = |test: &TestName| {
        let (was, is) = (before.seen(test), after.seen(test));
        let compared = before_after::compare(&was, &is, &settings.rules.proof)?;
        let attempts = is.run.attempts.iter().chain(&was.run.attempts);
        let mut failures = attempts.filter(|it| it.outcome != Outcome::Skip);
        let row = PullFailure {
            test: test.clone(),
            whole_job: false,
            blame: compared.blame,
            why: compared.why,
            signature: failures.find_map(|it| Some(it.failure.as_ref()?.signature.clone())),
            job: after.job.clone().into(),
        };
        Some(LogChange {
            row,
            before: compared.before,
            after: compared.after,
            at: after.job.started_at,
        })
    };
    let mut changes: Vec<_> = tests.into_iter().filter_map(change).collect();
    changes.sort_by_key(|change| change.row.blame);
    Ok(changes)
}
