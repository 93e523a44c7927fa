//! What happened when tests ran.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Branch, CommitId, JobKey, Target, TestName, Time};

/// One CI job, imported report or local run. It holds attempts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct Job {
    pub key: JobKey,
    pub origin: JobOrigin,
    /// As its source gave it, so that lanes can be mapped again.
    pub name: String,
    /// Absent where no rule maps the name to one.
    pub lane: Option<Lane>,
    pub started_at: Time,
    /// The followed branch that it ran on, or that its pull request aims at.
    pub branch: Branch,
    /// The commit of this project that it tested, where that can be known.
    pub commit: Option<CommitId>,
    pub code: Code,
    pub pull_request: Option<u64>,
    /// For a pull request, the commit of `branch` that it was merged with.
    pub base_commit: Option<CommitId>,
    pub url: Option<String>,
    /// The machine's name.
    pub runner: Option<String>,
    /// The runner's labels, which name its pool.
    pub labels: Vec<String>,
    /// One item per device that the job reported: `gfx942`, `NVIDIA H100`.
    pub gpus: Vec<String>,
    /// Patterns that the job's own command kept from running.
    pub exclusions: Vec<String>,
    /// Why the job cannot speak for its target, such as a host that contradicts it.
    pub disqualified: Option<String>,
    pub reader_version: u32,
}

impl Job {
    /// A job of the branch's own code, of which nothing more is known.
    pub fn new(
        key: impl Into<JobKey>,
        origin: JobOrigin,
        branch: Branch,
        started_at: Time,
    ) -> Self {
        Self {
            key: key.into(),
            origin,
            name: String::new(),
            lane: None,
            started_at,
            branch,
            commit: None,
            code: Code::Branch,
            pull_request: None,
            base_commit: None,
            url: None,
            runner: None,
            labels: Vec::new(),
            gpus: Vec::new(),
            exclusions: Vec::new(),
            disqualified: None,
            reader_version: 0,
        }
    }
}

keyword_type! { "snake_case",
    JobOrigin { Ci, Import, Local }
}

keyword_type! { "snake_case",
    /// What a job's code was, relative to its branch.
    Code {
        /// The branch itself.
        Branch,
        /// The branch plus edits to the catalog alone, as in a trial.
        CatalogEdits,
        /// Anything else, such as an ordinary pull request. Its passes prove nothing.
        Other,
    }
}

/// A CI configuration.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct Lane {
    pub target: Target,
    /// A GPU family: `gfx94X`.
    pub family: Option<String>,
    /// `PAL` or `ROCR` on Windows.
    pub backend: Option<String>,
}

impl From<Target> for Lane {
    fn from(target: Target) -> Self {
        Self { target, family: None, backend: None }
    }
}

impl fmt::Display for Lane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.target)?;
        self.family.iter().chain(&self.backend).try_for_each(|part| write!(f, " {part}"))
    }
}

/// One execution of one test.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct Attempt {
    pub test: TestName,
    /// From 1, within its job.
    pub attempt: u32,
    pub outcome: Outcome,
    pub duration_ms: Option<u32>,
    /// The report lists the test as disabled: the one harmless way of not running.
    pub disabled: bool,
    pub failure: Option<Failure>,
}

impl Attempt {
    /// A first attempt of which only the outcome is known.
    pub fn new(test: impl Into<TestName>, outcome: Outcome) -> Self {
        Self {
            test: test.into(),
            attempt: 1,
            outcome,
            duration_ms: None,
            disabled: false,
            failure: None,
        }
    }
}

/// What a test said when it failed, or when it could not start.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct Failure {
    /// A bounded part of its output.
    pub excerpt: String,
    /// The telling line with addresses, paths and numbers masked. Like failures share one.
    pub signature: String,
}

keyword_type! { "snake_case",
    Outcome { Pass, Fail, Crash, Timeout, Skip, NotRun, Xfail, Xpass, Unfinished }
}

impl Outcome {
    /// The test started and did not get through.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Fail | Self::Crash | Self::Timeout | Self::Unfinished)
    }
}
