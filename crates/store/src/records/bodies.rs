//! The records that only say how far some work has got.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use unskip_model::{Branch, CommitId, JobKey, LiftedEntry, RepoName, TicketKey, Time};

/// What is known of the last try. It is stored before the request is sent.
#[derive(Default, Serialize, Deserialize)]
pub struct LastTry {
    /// Set for as long as its outcome is unknown.
    pub sent_at: Option<Time>,
    pub filed_as: Option<TicketKey>,
}

/// The span that the last complete listing covered.
#[derive(Serialize, Deserialize)]
pub struct Listed {
    pub since: Time,
    pub at: Time,
}

/// How far the latest sync got with CI's runs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reach {
    /// Every run of a followed branch since then has been read.
    pub back_to: Option<Time>,
    /// Set where it stopped to keep the reserve: when GitHub's allowance is full again.
    pub resumes_at: Option<Time>,
    /// An estimate of the runs that are left, and of the hours' allowances that they take.
    pub left: Option<(u32, u32)>,
}

/// A pull request that touches a catalog.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct CatalogPull {
    pub number: u64,
    pub url: String,
    pub is_open: bool,
    pub updated_at: Time,
    pub base: Branch,
    pub base_commit: CommitId,
    pub head: Branch,
    pub head_repo: Option<RepoName>,
    pub commit: CommitId,
    /// The catalogs' files that it changes.
    pub files: Vec<String>,
    /// Absent until git has shown them.
    pub lifted: Option<Vec<LiftedEntry>>,
    /// It is closed, and all its runs have been listed since they ended.
    pub runs_are_listed: bool,
}

/// Where the last complete listing of pull requests began.
#[derive(Default, Serialize, Deserialize)]
pub struct PullListing {
    pub etag: Option<String>,
    pub newest: Option<Time>,
    /// The head commits of those that touch no catalog.
    pub others: BTreeMap<u64, CommitId>,
}

/// The issues that were up to date when a repository's newest change was at `newest`.
#[derive(Default, Serialize, Deserialize)]
pub struct Bookmark {
    pub newest: Option<Time>,
    pub numbers: BTreeSet<u64>,
}

/// What has been had from one run.
#[derive(Default, Serialize, Deserialize)]
pub struct Collected {
    /// The attempt that had ended when its artifacts were last listed.
    pub attempt: Option<u32>,
    pub artifacts: Vec<u64>,
    pub jobs: Vec<JobKey>,
}

#[derive(Serialize, Deserialize)]
pub struct News {
    pub text: String,
    /// It could not be repaired in full.
    pub is_loss: bool,
}

/// What a clone is recognised by.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    pub clone: String,
    pub origin: Option<String>,
}

impl Marks {
    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.origin.iter().chain([&self.clone])
    }
}
