//! The settings `github`, `ci`, `ci_sync` and `lanes`.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::RepoName;
use unskip_remote::github::Patience;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(export)]
pub struct GithubSettings {
    /// `https://HOST/api/v3` for an Enterprise Server.
    pub api_url: String,
    /// Where pull requests go. By default, the repository of the git remote `origin`.
    pub repo: Option<RepoName>,
    /// The longest silence while connecting or reading.
    pub timeout_seconds: u32,
    /// How often a read that failed is tried again. A write never is.
    pub retries: u32,
    /// The pause before the first retry. Each further one doubles it.
    pub retry_seconds: u32,
    /// The longest rate limit to sit out. A longer one ends the work, which resumes next time.
    pub max_wait_seconds: u32,
}

impl Default for GithubSettings {
    fn default() -> Self {
        Self {
            api_url: "https://api.github.com".to_owned(),
            repo: None,
            timeout_seconds: 60,
            retries: 3,
            retry_seconds: 1,
            max_wait_seconds: 300,
        }
    }
}

impl GithubSettings {
    pub(super) fn patience(&self) -> Patience {
        let seconds = |seconds: u32| Duration::from_secs(seconds.into());
        Patience {
            timeout: seconds(self.timeout_seconds.max(1)),
            retries: self.retries,
            retry_pause: seconds(self.retry_seconds),
            longest_wait: seconds(self.max_wait_seconds),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(export)]
pub struct CiSource {}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(export)]
pub struct CiSettings {}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(export)]
pub struct LaneRule {}
