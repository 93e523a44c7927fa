//! What a file holds, without storing it and without a project.

use std::{cell::RefCell, path::Path};

use serde::Serialize;
use unskip_model::{Attempt, TestOrder};
use unskip_reports::{Reader, Report, SkipMarkers, System};
use unskip_runner::Platform;

use super::{
    evidence,
    files::{self, Found},
    job::order_of,
};
use crate::{
    Error, Result, Task, project::settings::Settings, sources::evidence_file::EvidenceFile,
};

#[derive(Debug, Serialize)]
pub struct InspectedAttempt<'a> {
    #[serde(flatten)]
    pub attempt: &'a Attempt,
    /// The catalog case that governs the test.
    pub case: &'a str,
    pub file: &'a str,
}

/// Hands over each attempt in a file, an archive or a folder as it is read, so that a log of any
/// size can be inspected. Damage is reported through `task`.
pub fn inspect(
    path: &Path,
    settings: &Settings,
    task: &Task,
    each: impl FnMut(InspectedAttempt),
) -> Result<()> {
    read_reports(path, settings, task, each, |_, _, _| {})
}

/// The same, with each file's name, and what it says beside its attempts.
pub(crate) fn read_reports(
    path: &Path,
    settings: &Settings,
    task: &Task,
    each: impl FnMut(InspectedAttempt),
    mut on_report: impl FnMut(&str, &Report, TestOrder),
) -> Result<()> {
    let reader = Reader::default().skipping(SkipMarkers::new(&settings.run.skip_markers));
    let each = RefCell::new(each);
    let show = |attempt: &Attempt, file: &str| {
        each.borrow_mut()(InspectedAttempt { attempt, case: attempt.test.case(), file });
    };
    let mut found_a_report = false;
    for source in files::sources(&[path.to_owned()], task)? {
        let mut taken = Vec::new();
        for (name, evidence) in evidence::find(&source) {
            let unreadable = |error| Error::input(format!("cannot read {name}: {error}"));
            match evidence.map_err(unreadable) {
                Ok(evidence) => {
                    found_a_report = true;
                    evidence.attempts.iter().for_each(|attempt| show(attempt, &name));
                    let order = evidence.circumstances.order.unwrap_or(TestOrder::Alone);
                    on_report(&name, &as_report(&evidence), order);
                }
                Err(error) if source.was_named => return Err(error),
                Err(error) => task.warn(error.message),
            }
            taken.push(name);
        }
        let file = source.name();
        let mut stream = |attempt: Attempt| show(&attempt, &file);
        source.read(&reader, task, Some(&mut stream), |Found { name, was_named, report }| {
            match report {
                _ if taken.contains(&name) => {}
                Ok(report) if report.format.is_none() && was_named => {}
                Ok(report) => {
                    found_a_report |= report.format.is_some();
                    report.attempts.iter().for_each(|attempt| show(attempt, &name));
                    on_report(&name, &report, order_of(&report));
                    files::warn(&name, &report, task);
                }
                Err(error) if was_named => return Err(files::unreadable(&name, &error)),
                Err(error) => task.warn(files::unreadable(&name, &error).message),
            }
            Ok(())
        })?;
    }
    if found_a_report { Ok(()) } else { Err(files::no_report(&path.display().to_string())) }
}

/// What it says of its job, without the attempts.
fn as_report(evidence: &EvidenceFile) -> Report {
    let system = match evidence.circumstances.host.platform {
        Platform::Windows => Some(System::Windows),
        Platform::Linux => Some(System::Linux),
        Platform::Wsl => Some(System::Wsl),
        Platform::Other => None,
    };
    // Passes on the wrong machine show no more than those of a job that was stopped.
    let cancelled = evidence.cancelled || evidence.circumstances.contradiction.is_some();
    Report { system, cancelled, started_at: Some(evidence.started_at), ..Report::default() }
}
