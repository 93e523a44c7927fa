//! Keeps one GitHub issue up to date with the review.

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{Branch, RepoName};
use unskip_remote::issues;

use crate::{
    Project, Result, Task,
    project::{digest::sha256, upstream},
    views::review::{Review, ReviewRequest, record, weekly},
};

#[derive(Debug, Clone, Serialize, TS)]
#[ts(rename = "ReviewIssueDraft")]
pub struct IssueDraft {
    pub repo: RepoName,
    pub title: String,
    pub body: String,
}

#[derive(Debug, Clone, Serialize, TS)]
#[ts(rename = "PublishedReview")]
pub struct Published {
    pub number: u64,
    pub url: String,
    /// False if an earlier review's issue was still open, and has been rewritten.
    pub created: bool,
}

/// Writes a review as Markdown that fits an issue.
pub type Render = fn(&Review) -> Result<String>;

/// What [`publish`] would send. It never holds private text, whatever the request says.
pub fn preview_issue(
    project: &Project,
    request: &ReviewRequest,
    render: Render,
) -> Result<IssueDraft> {
    let repo = match &project.settings.review.issue_repo {
        Some(repo) => repo.clone(),
        None => upstream::require_repo(project)?,
    };
    let review = weekly(project, &ReviewRequest { with_jira_text: false, ..request.clone() })?;
    let branch = &review.board.project.branch;
    Ok(IssueDraft {
        title: format!("Disabled tests on {branch}: weekly review"),
        body: format!("{}\n{}", marker(project, branch), render(&review)?),
        repo,
    })
}

/// Opens the issue or rewrites it, and records the review.
pub fn publish(
    project: &Project,
    request: &ReviewRequest,
    render: Render,
    task: &Task,
) -> Result<Published> {
    let IssueDraft { repo, title, body } = preview_issue(project, request, render)?;
    let branch = request.branch.as_ref().unwrap_or(&project.branch);
    let client = upstream::client(project)?;
    client.require_token()?;
    let published = task.wait_for(async {
        // Its author may be a teammate or a workflow.
        let earlier = issues::oldest_open(&client, &repo, &marker(project, branch)).await?;
        let labels = &project.settings.review.issue_labels;
        let (number, url) = match earlier {
            // The title and the labels are the team's to change.
            Some(number) => issues::rewrite(&client, &repo, number, &body).await?,
            None => issues::open(&client, &repo, &title, &body, labels).await?,
        };
        Ok(Published { number, url, created: earlier.is_none() })
    })?;
    record(project, Some(branch))?;
    Ok(published)
}

/// It is a hash because a branch's name could end the comment.
fn marker(project: &Project, branch: &Branch) -> String {
    let repo = upstream::repo(project).map(|repo| repo.to_lowercase()).unwrap_or_default();
    format!("<!-- unskip-review {} -->", sha256(format!("{repo} {branch}"), 8))
}
