//! Users, repositories and forks.

use serde::{Deserialize, Serialize};
use serde_json::json;
use unskip_model::{Branch, RepoName};

use super::{GitHub, Result, Route};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub login: String,
}

impl Account {
    /// Its login as a branch's name can hold it. An app's ends in `[bot]`, which git refuses.
    pub fn short_name(&self) -> &str {
        self.login.trim_end_matches("[bot]")
    }
}

#[derive(Debug, Clone, Deserialize)]
pub struct Repository {
    /// Its present name, which differs from the one asked for after a rename.
    pub full_name: RepoName,
    pub default_branch: Branch,
    pub html_url: String,
    pub clone_url: String,
    pub ssh_url: String,
    pub has_issues: bool,
    /// What the token's user may do. Without a token, nothing.
    #[serde(default)]
    pub permissions: Permissions,
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Permissions {
    pub push: bool,
    pub triage: bool,
}

impl GitHub {
    /// The user or the app whose token this is. An app's, such as a workflow's, is refused `/user`.
    pub async fn user(&self) -> Result<Account> {
        self.require_token()?;
        match self.get(Route::new("user")).await {
            Err(refusal) if refusal.status() == Some(403) => {
                let data = self.graphql("{ viewer { login } }", json!({})).await;
                let viewer = data.ok().and_then(|data| Account::deserialize(&data["viewer"]).ok());
                viewer.ok_or(refusal)
            }
            user => user,
        }
    }

    pub async fn repository(&self, repo: &RepoName) -> Result<Repository> {
        self.get(Route::repo(repo)).await
    }

    /// The user's fork, made if there is none. A new one takes a moment to accept pushes.
    pub async fn fork(&self, repo: &RepoName) -> Result<Repository> {
        self.post(Route::repo(repo).join("forks"), json!({})).await
    }
}
