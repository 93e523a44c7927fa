//! Users, repositories and forks.

use serde::{Deserialize, Serialize};
use serde_json::json;
use unskip_model::{Branch, RepoName};

use super::{GitHub, Result, Route};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub login: String,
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
    /// The user whose token this is.
    pub async fn user(&self) -> Result<Account> {
        self.require_token()?;
        self.get(Route::new("user")).await
    }

    pub async fn repository(&self, repo: &RepoName) -> Result<Repository> {
        self.get(Route::repo(repo)).await
    }

    /// The user's fork, made if there is none. A new one takes a moment to accept pushes.
    pub async fn fork(&self, repo: &RepoName) -> Result<Repository> {
        self.post(Route::repo(repo).join("forks"), json!({})).await
    }
}
