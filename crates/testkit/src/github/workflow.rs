//! Runs, jobs and artifacts, as tests arrange them. Times are RFC 3339, in UTC.

use std::io::{Cursor, Write};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::render::LONG_AGO;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    /// Given when it is added, like those of its jobs and artifacts.
    pub id: u64,
    pub workflow: String,
    pub event: String,
    pub title: String,
    pub branch: String,
    pub sha: String,
    /// The fork that a pull request's run came from.
    pub fork: Option<String>,
    pub actor: String,
    pub created_at: String,
    /// Of the latest attempt.
    pub started_at: String,
    pub attempt: u32,
    /// Of every attempt. The run is under way while it has none, or one has no conclusion.
    pub jobs: Vec<Job>,
    pub artifacts: Vec<Artifact>,
    /// What a dispatch passed.
    pub inputs: Value,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Job {
    pub id: u64,
    pub name: String,
    #[serde(default = "first")]
    pub attempt: u32,
    pub conclusion: Option<String>,
    /// By default, when its attempt did. A job lasts ten minutes.
    pub started_at: Option<String>,
    pub runner: Option<String>,
    pub labels: Vec<String>,
    /// With none, GitHub answers 404.
    pub log: Option<String>,
    /// The messages of its check run.
    pub annotations: Vec<String>,
    pub expired: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Artifact {
    pub id: u64,
    pub name: String,
    pub bytes: Vec<u8>,
    pub created_at: Option<String>,
    pub expired: bool,
}

fn first() -> u32 {
    1
}

impl Default for Run {
    fn default() -> Self {
        Self::push("ci.yml", "develop", &"1".repeat(40), LONG_AGO)
    }
}

impl Run {
    pub fn push(workflow: &str, branch: &str, sha: &str, at: &str) -> Self {
        Self {
            id: 0,
            workflow: workflow.to_owned(),
            event: "push".to_owned(),
            title: "CI".to_owned(),
            branch: branch.to_owned(),
            sha: sha.to_owned(),
            fork: None,
            actor: "dev-1".to_owned(),
            created_at: at.to_owned(),
            started_at: at.to_owned(),
            attempt: 1,
            jobs: Vec::new(),
            artifacts: Vec::new(),
            inputs: Value::Null,
        }
    }

    #[must_use]
    pub fn on(self, event: &str) -> Self {
        Self { event: event.to_owned(), ..self }
    }

    #[must_use]
    pub fn with(mut self, job: Job) -> Self {
        let started_at = job.started_at.or_else(|| Some(self.started_at.clone()));
        self.jobs.push(Job { attempt: self.attempt, started_at, ..job });
        self
    }

    pub fn is_completed(&self) -> bool {
        !self.jobs.is_empty() && self.jobs.iter().all(|job| job.conclusion.is_some())
    }

    /// Starts a new attempt in which the jobs of this name run again. As on GitHub, the others
    /// reappear with new ids and their old times.
    pub fn rerun(&mut self, name: &str, at: &str) {
        let latest = self.jobs.iter().filter(|job| job.attempt == self.attempt);
        let again = latest.cloned().map(|job| {
            let job = Job { id: 0, attempt: job.attempt + 1, ..job };
            if job.name != name {
                return job;
            }
            Job { conclusion: None, log: None, started_at: Some(at.to_owned()), ..job }
        });
        self.jobs.extend(again.collect::<Vec<_>>());
        self.attempt += 1;
        at.clone_into(&mut self.started_at);
    }

    /// Ends every job that is under way.
    pub fn finish(&mut self, conclusion: &str, log: &str) {
        for job in self.jobs.iter_mut().filter(|job| job.conclusion.is_none()) {
            (job.conclusion, job.log) = (Some(conclusion.to_owned()), Some(log.to_owned()));
        }
    }
}

impl Job {
    /// One that has succeeded.
    pub fn new(name: &str, log: &str) -> Self {
        Self {
            name: name.to_owned(),
            conclusion: Some("success".to_owned()),
            runner: Some("runner-1".to_owned()),
            log: Some(log.to_owned()),
            ..Self::default()
        }
    }

    pub(super) fn completed_at(&self) -> Option<Timestamp> {
        let started_at: Timestamp =
            self.conclusion.as_ref().and(self.started_at.as_ref())?.parse().unwrap();
        Some(started_at + SignedDuration::from_mins(10))
    }
}

impl Artifact {
    /// One that was uploaded unzipped.
    pub fn raw(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.to_owned(), bytes: bytes.into(), ..Self::default() }
    }

    pub fn zipped(name: &str, files: &[(&str, &str)]) -> Self {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, text) in files {
            zip.start_file(*path, SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        Self::raw(name, zip.finish().unwrap().into_inner())
    }
}
