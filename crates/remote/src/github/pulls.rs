//! Pull requests.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use unskip_model::{Branch, CommitId, RepoName, Time};

use super::{Account, Error, GitHub, Result, Route};

#[derive(Debug, Clone, Deserialize)]
pub struct Pull {
    pub number: u64,
    pub node_id: String,
    pub html_url: String,
    pub title: String,
    pub body: Option<String>,
    pub state: PullState,
    #[serde(default)]
    pub draft: bool,
    pub user: Option<Account>,
    pub head: PullSide,
    pub base: PullSide,
    #[serde(default)]
    pub labels: Vec<Label>,
    pub created_at: Time,
    pub updated_at: Time,
    /// Tells a merged pull request from an abandoned one.
    pub merged_at: Option<Time>,
    /// Until it is merged, this is only GitHub's trial merge.
    pub merge_commit_sha: Option<CommitId>,
    /// False on a conflict. Absent in lists, and until GitHub has worked it out.
    pub mergeable: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PullState {
    Open,
    Closed,
}

#[derive(Debug, Clone, Deserialize)]
pub struct PullSide {
    #[serde(rename = "ref")]
    pub branch: Branch,
    pub sha: CommitId,
    /// Absent once a fork has been deleted.
    pub repo: Option<RepoRef>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RepoRef {
    pub full_name: RepoName,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Label {
    pub name: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct PullFile {
    pub filename: String,
    /// Where a renamed file was.
    pub previous_filename: Option<String>,
    pub patch: Option<String>,
}

#[derive(Debug, Clone)]
pub struct NewPull {
    pub title: String,
    pub body: String,
    pub head: Branch,
    /// The fork that holds `head`, if the repository itself does not.
    pub fork: Option<RepoName>,
    pub base: Branch,
    pub draft: bool,
}

/// What is absent stays as it is.
#[derive(Debug, Clone, Default, Serialize)]
pub struct PullEdit {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<PullState>,
}

#[derive(Debug, Clone)]
pub struct Opened {
    pub pull: Pull,
    /// False where the branch already had an open pull request.
    pub is_new: bool,
}

impl GitHub {
    pub async fn pull(&self, repo: &RepoName, number: u64) -> Result<Pull> {
        self.get(pulls(repo).join(number)).await
    }

    pub async fn open_pulls(&self, repo: &RepoName) -> Result<Vec<Pull>> {
        self.get_all(pulls(repo).query("state", "open")).await
    }

    /// The pull requests from one branch of `repo` or of a fork, open or closed, newest first.
    pub async fn pulls_from(
        &self,
        repo: &RepoName,
        fork: Option<&RepoName>,
        branch: &Branch,
    ) -> Result<Vec<Pull>> {
        let head = format!("{}:{branch}", owner(fork.unwrap_or(repo)));
        let mut found: Vec<Pull> =
            self.get_all(pulls(repo).query("state", "all").query("head", head)).await?;
        // GitHub ignores a filter that it cannot resolve, and then lists them all.
        found.retain(|pull| pull.head.branch == *branch);
        Ok(found)
    }

    /// GitHub lists 3,000 at most.
    pub async fn pull_files(&self, repo: &RepoName, number: u64) -> Result<Vec<PullFile>> {
        self.get_all(pulls(repo).join(number).join("files")).await
    }

    /// Opens a pull request, or finds the one that an earlier call or a lost reply left open.
    pub async fn open_pull(&self, repo: &RepoName, new: &NewPull) -> Result<Opened> {
        self.require_token()?;
        let repo = &self.repository(repo).await?.full_name;
        let error = match self.post(pulls(repo), creation(repo, new)).await {
            Ok(pull) => return Ok(Opened { pull, is_new: true }),
            Err(error) => error,
        };
        let is_duplicate = matches!(&error, Error::Status { status: 422, message, .. }
            if message.contains("A pull request already exists"));
        if !is_duplicate && !error.is_transient() {
            return Err(error);
        }
        let found = self.pulls_from(repo, new.fork.as_ref(), &new.head).await?;
        let is_it = |pull: &Pull| pull.state == PullState::Open && pull.base.branch == new.base;
        let pull = found.into_iter().find(is_it).ok_or(error)?;
        Ok(Opened { pull, is_new: !is_duplicate })
    }

    pub async fn edit_pull(&self, repo: &RepoName, number: u64, edit: &PullEdit) -> Result<Pull> {
        self.patch(pulls(repo).join(number), json!(edit)).await
    }

    /// Ends a draft. Only the GraphQL API can.
    pub async fn mark_ready(&self, pull: &Pull) -> Result<()> {
        const MUTATION: &str = "mutation($id: ID!) { markPullRequestReadyForReview(\
            input: {pullRequestId: $id}) { pullRequest { isDraft } } }";
        if !pull.draft {
            return Ok(());
        }
        self.graphql(MUTATION, json!({ "id": pull.node_id })).await.map(drop)
    }
}

fn pulls(repo: &RepoName) -> Route {
    Route::repo(repo).join("pulls")
}

fn owner(repo: &RepoName) -> &str {
    repo.split_once('/').map_or(repo, |(owner, _)| owner)
}

fn creation(repo: &RepoName, new: &NewPull) -> Value {
    let source = new.fork.as_ref().unwrap_or(repo);
    let mut body = json!({
        "title": new.title,
        "body": new.body,
        "head": format!("{}:{}", owner(source), new.head),
        "base": new.base,
        "draft": new.draft,
    });
    if source != repo && owner(source) == owner(repo) {
        body["head_repo"] = json!(source);
    }
    body
}
