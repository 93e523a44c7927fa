//! Keeps one GitHub issue up to date with the review.

use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::json;
use sha2::{Digest, Sha256};
use ts_rs::TS;
use unskip_model::{Branch, RepoName};
use unskip_remote::github::{GitHub, Route};

use crate::{
    Project, Result, Task,
    project::{digest::hex, upstream},
    views::review::{Format, ReviewRequest, record, weekly},
};

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, rename = "ReviewIssueDraft")]
pub struct IssueDraft {
    pub repo: RepoName,
    pub title: String,
    pub body: String,
}

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, rename = "PublishedReview")]
pub struct Published {
    pub number: u64,
    pub url: String,
    /// False if an earlier review's issue was still open, and has been rewritten.
    pub created: bool,
}

#[derive(Deserialize)]
struct Issue {
    number: u64,
    html_url: String,
    body: Option<String>,
    pull_request: Option<IgnoredAny>,
}

/// What [`publish`] would send. It never holds private text, whatever the request says.
pub fn preview_issue(project: &Project, request: &ReviewRequest) -> Result<IssueDraft> {
    let repo = match &project.settings.review.issue_repo {
        Some(repo) => repo.clone(),
        None => upstream::require_repo(project)?,
    };
    let review = weekly(project, &ReviewRequest { with_jira_text: false, ..request.clone() })?;
    let branch = &review.board.project.branch;
    Ok(IssueDraft {
        title: format!("Disabled tests on {branch}: weekly review"),
        body: format!("{}\n{}", marker(project, branch), review.render(Format::Md)?),
        repo,
    })
}

/// Opens the issue or rewrites it, and records the review.
pub fn publish(project: &Project, request: &ReviewRequest, task: &Task) -> Result<Published> {
    let IssueDraft { repo, title, body } = preview_issue(project, request)?;
    let branch = request.branch.as_ref().unwrap_or(&project.branch);
    let client = upstream::client(project)?;
    client.require_token()?;
    let issues = || Route::repo(&repo).join("issues");
    let published = task.wait_for(async {
        let earlier = find(&client, issues(), &marker(project, branch)).await?;
        let created = earlier.is_none();
        let issue: Issue = match earlier {
            // The title and the labels are the team's to change.
            Some(issue) => {
                client.patch(issues().join(issue.number), json!({ "body": body })).await?
            }
            None => {
                let labels = &project.settings.review.issue_labels;
                client
                    .post(issues(), json!({ "title": title, "body": body, "labels": labels }))
                    .await?
            }
        };
        Ok(Published { number: issue.number, url: issue.html_url, created })
    })?;
    record(project, Some(branch))?;
    Ok(published)
}

/// The oldest open issue that begins with the marker. Its author may be a teammate or a workflow,
/// so all are listed; unlike search, the list does not lag behind a write whose reply was lost.
async fn find(client: &GitHub, issues: Route, marker: &str) -> Result<Option<Issue>> {
    let open = client.get_all::<Issue>(issues.query("state", "open")).await?;
    let is_marked = |issue: &Issue| issue.body.as_ref().is_some_and(|it| it.starts_with(marker));
    let ours = open.into_iter().filter(|issue| issue.pull_request.is_none() && is_marked(issue));
    Ok(ours.min_by_key(|issue| issue.number))
}

/// It is a hash because a branch's name could end the comment.
fn marker(project: &Project, branch: &Branch) -> String {
    let repo = upstream::repo(project).map(|repo| repo.to_lowercase()).unwrap_or_default();
    let hash = Sha256::digest(format!("{repo} {branch}"));
    let hash = hex(&hash[..8]);
    format!("<!-- unskip-review {hash} -->")
}
