//! Workflow runs, their jobs and their artifacts.
//!
//! octocrab's runs lack their attempt and their file, and its lists have no `created` filter. Its jobs
//! and artifacts refuse nulls that GitHub sends, and its annotations stop at one page.

use std::{collections::HashMap, ops::Range};

use http::StatusCode;
use serde::{Deserialize, de::DeserializeOwned};
use unskip_model::{Branch, CommitId, RepoName, Time};
use url::Url;

use super::{
    GitHub, Result, Route, Run, Waits,
    client::{PAGE_SIZE, next_page},
    transport::Request,
};

/// GitHub lists no more runs than this for one filter.
pub const RUN_LIST_CAP: u64 = 1000;
/// A page of jobs that is too large answers 502, however often it is asked for.
const JOB_PAGE_SIZES: [usize; 2] = [50, 30];
const SMALLEST_JOB_PAGE: usize = 10;

#[derive(Debug, Clone, Deserialize)]
pub struct RunPage {
    /// Of the whole list, which can be more than its pages hold.
    pub total_count: u64,
    pub workflow_runs: Vec<Run>,
    #[serde(skip)]
    pub etag: Option<String>,
    #[serde(skip)]
    pub next: Option<Url>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct RunJob {
    pub id: u64,
    pub name: String,
    pub run_attempt: Option<u32>,
    pub status: Option<String>,
    pub conclusion: Option<String>,
    pub started_at: Option<Time>,
    pub completed_at: Option<Time>,
    pub runner_name: Option<String>,
    #[serde(default)]
    pub labels: Vec<String>,
    pub html_url: Option<String>,
    pub check_run_url: Option<String>,
    /// Tells apart jobs of one attempt that have the same name and started in the same second.
    #[serde(skip)]
    pub twin: u32,
}

impl RunJob {
    pub fn is_completed(&self) -> bool {
        self.status.as_deref() == Some("completed")
    }

    pub fn was_skipped(&self) -> bool {
        self.conclusion.as_deref() == Some("skipped")
    }

    pub fn was_cancelled(&self) -> bool {
        self.conclusion.as_deref() == Some("cancelled")
    }

    pub fn was_cut_short(&self) -> bool {
        self.was_cancelled() || self.conclusion.as_deref() == Some("timed_out")
    }

    pub fn has_failed(&self) -> bool {
        self.conclusion.as_deref() == Some("failure")
    }

    /// False for one that was skipped, or cancelled while it waited for a runner.
    pub fn ran(&self) -> bool {
        let had_runner = self.runner_name.as_deref().is_some_and(|name| !name.is_empty());
        !self.was_skipped() && (had_runner || !self.was_cancelled())
    }

    /// What a job shares with its copies in later attempts, and with no other job of its run.
    pub fn identity(&self) -> String {
        format!("{}/{}/{}", self.started_at.map_or(0, Time::unix), self.twin, self.name)
    }
}

#[derive(Debug, Clone, Deserialize)]
pub struct Artifact {
    pub id: u64,
    pub name: String,
    #[serde(default)]
    pub expired: bool,
    pub created_at: Option<Time>,
}

impl GitHub {
    /// The first page of the runs that were created in a span of time, of one workflow or of all.
    pub fn run_list(
        &self,
        repo: &RepoName,
        workflow: Option<&str>,
        span: &Range<Time>,
        event: Option<&str>,
    ) -> Url {
        let created = format!("{}..{}", span.start, span.end.plus_seconds(-1));
        let route = runs(repo, workflow).query("created", created).query("per_page", PAGE_SIZE);
        self.url(&event.into_iter().fold(route, |route, event| route.query("event", event)))
    }

    /// The first page of the runs of pull requests from a branch of this name, in any fork.
    pub fn pull_run_list(&self, repo: &RepoName, head: &Branch) -> Url {
        let route = runs(repo, None).query("event", "pull_request").query("branch", head);
        self.url(&route.query("per_page", PAGE_SIZE))
    }

    /// The newest few that have ended.
    pub async fn latest_runs(&self, repo: &RepoName, count: usize) -> Result<Vec<Run>> {
        let route = runs(repo, None).query("status", "completed").query("per_page", count);
        Ok(self.get::<RunPage>(route).await?.workflow_runs)
    }

    /// Gives nothing while `etag` still holds.
    pub async fn run_page(&self, url: Url, etag: Option<&str>) -> Result<Option<RunPage>> {
        let reply = self.call(Request { etag, ..Request::get(url) }).await?;
        if reply.status == StatusCode::NOT_MODIFIED {
            return Ok(None);
        }
        let (etag, next) = (reply.header("etag").map(str::to_owned), next_page(&reply));
        if next.as_ref().is_some_and(|url| !self.serves(url)) {
            return Err(reply.unexpected("its next page is on another host"));
        }
        Ok(Some(RunPage { etag, next, ..reply.json()? }))
    }

    pub async fn run(&self, repo: &RepoName, id: u64) -> Result<Run> {
        self.get(runs(repo, None).join(id)).await
    }

    /// Newest first. This is the way to a pull request's runs, from a fork too.
    pub async fn runs_of_commit(&self, repo: &RepoName, head: &CommitId) -> Result<Vec<Run>> {
        self.all_runs(runs(repo, None).query("head_sha", head)).await
    }

    pub(super) async fn all_runs(&self, route: Route) -> Result<Vec<Run>> {
        let pages = self.get_pages::<RunPage>(route).await?;
        Ok(pages.into_iter().flat_map(|page| page.workflow_runs).collect())
    }

    /// The jobs of every attempt, oldest first, each with the copies that partial re-runs made.
    pub async fn jobs(&self, repo: &RepoName, run: u64) -> Result<Vec<RunJob>> {
        #[derive(Deserialize)]
        struct Page {
            jobs: Vec<RunJob>,
        }
        let route = runs(repo, None).join(run).join("jobs").query("filter", "all");
        let pages = self.get_shrinking_pages::<Page>(route).await?;
        let mut jobs: Vec<_> = pages.into_iter().flat_map(|page| page.jobs).collect();
        jobs.sort_by_key(|job| (job.run_attempt, job.id));
        jobs.dedup_by_key(|job| job.id);
        let mut seen = HashMap::new();
        for job in jobs.iter_mut().filter(|job| job.run_attempt.is_some()) {
            let earlier = seen.entry((job.run_attempt, job.identity())).or_insert(0);
            job.twin = *earlier;
            *earlier += 1;
        }
        Ok(jobs)
    }

    async fn get_shrinking_pages<P: DeserializeOwned>(&self, route: Route) -> Result<Vec<P>> {
        let mut once = self.clone();
        once.waits = Waits { retries: 0, ..self.waits };
        for size in JOB_PAGE_SIZES {
            match once.get_pages_of(size, route.clone()).await {
                Err(error) if error.is_transient() => {}
                pages => return pages,
            }
        }
        self.get_pages_of(SMALLEST_JOB_PAGE, route).await
    }

    /// The messages that GitHub shows above a job. Some are in no log.
    pub async fn annotations(&self, repo: &RepoName, job: &RunJob) -> Result<Vec<String>> {
        #[derive(Deserialize)]
        struct Annotation {
            message: Option<String>,
        }
        let check =
            job.check_run_url.as_deref().and_then(|url| url.rsplit('/').next()?.parse().ok());
        let route = Route::repo(repo).join("check-runs").join(check.unwrap_or(job.id));
        let all = self.get_all::<Annotation>(route.join("annotations")).await?;
        Ok(all.into_iter().filter_map(|annotation| annotation.message).collect())
    }

    pub async fn artifacts(&self, repo: &RepoName, run: u64) -> Result<Vec<Artifact>> {
        #[derive(Deserialize)]
        struct Page {
            artifacts: Vec<Artifact>,
        }
        let pages = self.get_pages::<Page>(runs(repo, None).join(run).join("artifacts")).await?;
        Ok(pages.into_iter().flat_map(|page| page.artifacts).collect())
    }
}

pub(super) fn actions(repo: &RepoName) -> Route {
    Route::repo(repo).join("actions")
}

pub(super) fn runs(repo: &RepoName, workflow: Option<&str>) -> Route {
    match workflow {
        Some(workflow) => actions(repo).join("workflows").join(workflow).join("runs"),
        None => actions(repo).join("runs"),
    }
}
