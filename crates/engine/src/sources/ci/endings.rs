//! How each job of a pull request's run ended. A job that gives no results is often why tests are missing.

use serde::{Deserialize, Serialize};
use unskip_model::{JobKey, Time};
use unskip_remote::github::{Run, RunJob};

use super::{reading::RunReader, sync::Step};
use crate::{Project, Result};

#[derive(Serialize, Deserialize)]
pub(crate) struct Endings {
    /// As it was when its jobs were listed.
    pub run: Run,
    pub jobs: Vec<EndedJob>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct EndedJob {
    pub key: JobKey,
    pub name: String,
    pub labels: Vec<String>,
    pub attempt: u32,
    pub started_at: Time,
    pub url: Option<String>,
    pub ending: Ending,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Running,
    Succeeded,
    Skipped,
    Failed,
    /// Cancelled, or out of time.
    Stopped,
}

impl Ending {
    /// Of a job or a run.
    pub fn of(is_completed: bool, conclusion: Option<&str>) -> Self {
        match conclusion {
            _ if !is_completed => Self::Running,
            Some("success" | "neutral") => Self::Succeeded,
            Some("skipped") => Self::Skipped,
            Some("cancelled" | "timed_out") => Self::Stopped,
            _ => Self::Failed,
        }
    }

    pub fn is_red(self) -> bool {
        matches!(self, Self::Failed | Self::Stopped)
    }
}

impl Endings {
    pub fn load(project: &Project, run: u64) -> Result<Option<Self>> {
        Ok(project.store.document(&document(run))?)
    }
}

impl RunReader<'_> {
    pub(super) fn note_endings(&self, jobs: &[RunJob]) -> Step<()> {
        if self.run.event != "pull_request" {
            return Ok(());
        }
        let ended = |job: &RunJob| EndedJob {
            key: self.key(&job.identity()),
            name: job.name.clone(),
            labels: job.labels.clone(),
            attempt: job.run_attempt.unwrap_or(1),
            started_at: job.started_at.unwrap_or(self.run.created_at),
            url: job.html_url.clone(),
            ending: Ending::of(job.is_completed(), job.conclusion.as_deref()),
        };
        let endings = Endings { run: self.run.clone(), jobs: jobs.iter().map(ended).collect() };
        Ok(self.round.project.store.save_document(&document(self.run.id), &endings)?)
    }
}

fn document(run: u64) -> String {
    format!("ci/endings/{run}")
}
