//! Starting CI: dispatches and re-runs. None of these writes is ever repeated by the client.

use std::collections::BTreeMap;

use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;
use unskip_model::{Branch, RepoName, Time};

use super::{
    GitHub, Result, Run,
    runs::{actions, runs},
};

const RERUN_DAYS: i64 = 30;
const MAX_RERUNS: u32 = 50;

#[derive(Debug, Clone)]
pub struct Dispatch {
    pub repo: RepoName,
    /// The workflow's file, which the default branch must have too.
    pub workflow: String,
    pub branch: Branch,
    pub inputs: BTreeMap<String, String>,
}

/// Why GitHub would refuse to run a run's jobs again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum NoRerun {
    #[error("the run has not finished")]
    InProgress,
    #[error("the run is over {RERUN_DAYS} days old")]
    TooOld,
    #[error("the run has had its {MAX_RERUNS} re-runs")]
    Spent,
}

impl Run {
    /// How many more times it can be re-run, one after the other.
    pub fn reruns_left(&self, now: Time) -> std::result::Result<u32, NoRerun> {
        match (MAX_RERUNS + 1).saturating_sub(self.run_attempt.unwrap_or(1)) {
            _ if now.days_since(self.created_at) >= RERUN_DAYS => Err(NoRerun::TooOld),
            0 => Err(NoRerun::Spent),
            _ if !self.is_completed() => Err(NoRerun::InProgress),
            left => Ok(left),
        }
    }
}

impl GitHub {
    /// Gives the new run's id where the server tells it. Else see [`Self::dispatched_runs`].
    pub async fn dispatch(&self, dispatch: &Dispatch) -> Result<Option<u64>> {
        #[derive(Deserialize)]
        struct Started {
            workflow_run_id: u64,
        }
        let Dispatch { repo, workflow, branch, inputs } = dispatch;
        let mut body = json!({ "ref": branch, "inputs": inputs });
        // An Enterprise Server does not know the flag.
        if !self.api_url().path().contains("/api/v3") {
            body["return_run_details"] = true.into();
        }
        let route = actions(repo).join("workflows").join(workflow).join("dispatches");
        let started: Option<Started> = self.post(route, body).await?;
        Ok(started.map(|started| started.workflow_run_id))
    }

    /// This user's dispatches of the workflow on the branch since a time, newest first.
    pub async fn dispatched_runs(&self, dispatch: &Dispatch, since: Time) -> Result<Vec<Run>> {
        let route = runs(&dispatch.repo, Some(&dispatch.workflow))
            .query("event", "workflow_dispatch")
            .query("branch", &dispatch.branch)
            .query("actor", self.user().await?.login)
            .query("created", format!(">={since}"));
        self.all_runs(route).await
    }

    /// Starts a new attempt in which this job runs again. Its id must be of the latest attempt.
    pub async fn rerun_job(&self, repo: &RepoName, job: u64) -> Result<()> {
        let route = actions(repo).join("jobs").join(job).join("rerun");
        self.post::<IgnoredAny>(route, json!({})).await.map(drop)
    }

    /// A run that has already ended is no error.
    pub async fn cancel_run(&self, repo: &RepoName, run: u64) -> Result<()> {
        match self.post::<IgnoredAny>(runs(repo, None).join(run).join("cancel"), json!({})).await {
            Err(error) if error.status() != Some(409) => Err(error),
            _ => Ok(()),
        }
    }
}
