//! Counts a run once if it comes as two files, such as a log and its JUnit report.
//!
//! Nothing in them says so. Two reports are taken for one run if they name the same tests in two
//! formats, for one target and commit, within a day. A mistake costs a pass, and never a failure.

use itertools::Itertools;
use unskip_model::{Attempt, Job};
use unskip_store::results::ImportFile;

use crate::{Project, Result, project::digest::sha256, sources::ingest::Earlier};

/// The file that a report repeats.
pub(super) struct Twin {
    pub name: String,
    pub earlier: Earlier,
}

/// Notes the report, and gives its twin if it has one. With `is_timed`, the user gave its time.
pub(super) fn find(
    project: &Project,
    job: &Job,
    format: &str,
    attempts: &[Attempt],
    is_timed: bool,
) -> Result<Option<Twin>> {
    let tests = &digest(job, attempts);
    let file =
        ImportFile { tests, job: &job.key, name: &job.name, format, at: job.started_at, is_timed };
    let (first, name) = project.store.place_import(&file, Earlier::APART_SECONDS)?;
    if first == job.key {
        return Ok(None);
    }
    Ok(Some(Twin { name, earlier: Earlier::load(project, [first])? }))
}

/// Formats differ in whether they name disabled tests.
fn digest(job: &Job, attempts: &[Attempt]) -> String {
    let tests = attempts.iter().filter(|it| !it.disabled).map(|it| &*it.test);
    // Reports are mostly in order already, which this sort makes use of.
    let tests = tests.sorted().dedup().collect_vec();
    let target = job.lane.as_ref().map_or("", |lane| &lane.target);
    let facts = [target, &job.branch, job.commit.as_deref().unwrap_or_default()];
    sha256([&facts[..], &tests].concat().join("\n"), 16)
}
