//! From the bytes of a log or an artifact to a stored job.

use std::{
    collections::HashMap,
    fs::File,
    io::{Read, Seek},
};

use unskip_model::{Job, Outcome};
use unskip_reports::{READER_VERSION, Reader, Report, SkipMarkers, is_zip};

use super::{JobFacts, lane_of};
use crate::{
    Error, ErrorKind, Project, Result,
    ingest::{self, Recorded},
};

/// Stores a log as a sync would, with no network. A job with no lane gets the one of its name.
pub fn ingest_log(project: &Project, mut job: Job, log: impl Read) -> Result<Recorded> {
    let reader = Reader::default().skipping(SkipMarkers::new(&project.settings.run.skip_markers));
    let report = reader.read(log).map_err(|error| Error::caused_by(ErrorKind::Input, &error))?;
    if job.lane.is_none() {
        job.lane = lane_of(project, JobFacts { name: &job.name, title: "", labels: &job.labels })?;
    }
    record(project, job, report)
}

/// Stores the job with what only its report knows.
pub(super) fn record(project: &Project, job: Job, report: Report) -> Result<Recorded> {
    let Report { attempts, gpus, exclusions, runner, .. } = report;
    let job = Job {
        gpus: if gpus.is_empty() { job.gpus } else { gpus },
        runner: job.runner.or(runner),
        exclusions,
        reader_version: READER_VERSION,
        ..job
    };
    ingest::record(project, &job, &attempts)
}

/// The test under way when a person or a newer push cancels a job has not failed. GitHub also
/// calls a job cancelled when it outlasts its limit, and then that test did hang.
pub(super) fn excuse_cancelled(report: &mut Report) {
    let is_timeout =
        |error: &String| error.contains("maximum execution time") || error.contains("timed out");
    if report.job_errors.iter().any(is_timeout) {
        return;
    }
    for attempt in report.attempts.iter_mut().filter(|it| it.outcome == Outcome::Unfinished) {
        (attempt.outcome, attempt.failure) = (Outcome::NotRun, None);
    }
}

/// Reads a file as one report, whether or not it is an archive of several.
pub(super) fn read_file(
    reader: &Reader,
    mut file: File,
) -> std::result::Result<Report, unskip_reports::Error> {
    let mut head = Vec::new();
    (&file).take(4).read_to_end(&mut head)?;
    file.rewind()?;
    if !is_zip(&head) {
        return reader.read(file);
    }
    let mut all = Report::default();
    reader.read_zip(file, |name, report| match report {
        Ok(report) => all.attempts.extend(report.attempts),
        Err(error) => all.warnings.push(format!("{name}: {error}")),
    })?;
    let mut counts = HashMap::new();
    for attempt in &mut all.attempts {
        attempt.attempt =
            *counts.entry(attempt.test.clone()).and_modify(|count| *count += 1).or_insert(1);
    }
    Ok(all)
}
