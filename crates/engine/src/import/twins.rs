//! Counts a run once if it comes as two files, such as a log and its JUnit report.
//!
//! Nothing in them says so. Two reports are taken for one run if they name the same tests in two
//! formats, for one target and commit, within a day. A mistake costs a pass, and never a failure.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use unskip_model::{Attempt, Job, JobKey, TestName, Time};

use crate::{Project, Result, digest::hex, results};

/// A log has its file's time, and a report's own may be in any time zone.
const APART_SECONDS: u64 = 24 * 60 * 60;

#[derive(Serialize, Deserialize)]
struct Run {
    at: Time,
    /// The first is the one that was stored whole.
    files: Vec<File>,
}

#[derive(Serialize, Deserialize)]
struct File {
    name: String,
    format: String,
    job: JobKey,
}

/// The file that a report repeats.
pub(super) struct Twin {
    pub name: String,
    failed: BTreeSet<TestName>,
}

impl Twin {
    /// The tests that failed only by this account, as when a log shows retries that JUnit drops.
    pub fn news_in(&self, attempts: &[Attempt]) -> Vec<Attempt> {
        let failed = failed_in(attempts);
        let is_news = |it: &&Attempt| failed.contains(&it.test) && !self.failed.contains(&it.test);
        attempts.iter().filter(is_news).cloned().collect()
    }
}

/// Notes the report, and gives its twin if it has one. With `is_timed`, the user gave its time, and
/// a twin must have the same.
pub(super) fn find(
    project: &Project,
    job: &Job,
    format: &str,
    attempts: &[Attempt],
    is_timed: bool,
) -> Result<Option<Twin>> {
    let document = document(job, attempts);
    let mut runs: Vec<Run> = project.store.document(&document)?.unwrap_or_default();
    let has_it = |run: &Run| run.files.iter().any(|file| file.job == job.key);
    if !runs.iter().any(has_it) {
        let apart = |run: &Run| run.at.unix().abs_diff(job.started_at.unix());
        let could_be = |run: &&mut Run| {
            apart(run) <= if is_timed { 0 } else { APART_SECONDS }
                && run.files.iter().all(|file| file.format != format)
        };
        let file = File { name: job.name.clone(), format: format.to_owned(), job: job.key.clone() };
        match runs.iter_mut().filter(could_be).min_by_key(|run| apart(run)) {
            Some(run) => run.files.push(file),
            None => runs.push(Run { at: job.started_at, files: vec![file] }),
        }
        project.store.save_document(&document, &runs)?;
    }
    let first = runs.iter().find(|run| has_it(run)).and_then(|run| run.files.first());
    let Some(first) = first.filter(|first| first.job != job.key) else { return Ok(None) };
    let failed = failed_in(&results::attempts(project, &first.job)?);
    Ok(Some(Twin { name: first.name.clone(), failed }))
}

fn failed_in(attempts: &[Attempt]) -> BTreeSet<TestName> {
    attempts.iter().filter(|it| it.outcome.is_failure()).map(|it| it.test.clone()).collect()
}

/// Formats differ in whether they name disabled tests.
fn document(job: &Job, attempts: &[Attempt]) -> String {
    let mut tests: Vec<_> = attempts.iter().filter(|it| !it.disabled).map(|it| &*it.test).collect();
    tests.sort_unstable();
    tests.dedup();
    let target = job.lane.as_ref().map_or("", |lane| &lane.target);
    let facts = [target, &job.branch, job.commit.as_deref().unwrap_or_default()];
    let hash = Sha256::digest([&facts[..], &tests].concat().join("\n"));
    let hash = hex(&hash[..16]);
    format!("import/runs/{hash}")
}
