//! A trial as it is asked for, and as it is shown.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{Branch, DisableKey, Proof, Time};

use crate::Error;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(export)]
pub struct TrialRequest {
    /// All of one branch.
    pub disables: Vec<DisableKey>,
    pub way: TrialWay,
    /// The most jobs of each shard, the first included. By default, that of the settings.
    pub budget: Option<u32>,
    /// Also lift what would keep the tests off, where the same catalog holds it.
    pub lift_blockers: bool,
    /// A ticket for the pull request to cite, beside those of the entries.
    pub ticket: Option<String>,
    /// A ticket on which one comment is kept up to date with the outcome.
    pub report_to: Option<String>,
    /// For a dispatch: inputs in place of those of the settings.
    pub inputs: BTreeMap<String, String>,
}

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    TS,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[ts(export)]
pub enum TrialWay {
    /// A draft pull request, which the project's CI builds and tests.
    #[default]
    PullRequest,
    /// A branch with no pull request, on which the project's own workflow is dispatched.
    Dispatch,
    /// The `re-enable-test` workflow, on binaries that are built already.
    Prebuilt,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[ts(export)]
pub enum TrialState {
    /// Its branch or its pull request is not up yet.
    Starting,
    Running,
    /// It cannot go on until someone acts.
    Stuck,
    /// It has nothing more to run, and waits to be finished.
    Concluded,
    /// Finishing it was interrupted.
    Finishing,
    InReview,
    Merged,
    /// Someone closed its pull request, or it had nothing left to re-enable.
    Closed,
    Cancelled,
}

impl TrialState {
    pub fn is_open(self) -> bool {
        !matches!(self, Self::Merged | Self::Closed | Self::Cancelled)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct TrialView {
    pub id: u32,
    /// "trial 3 (#41)".
    pub name: String,
    pub way: TrialWay,
    pub state: TrialState,
    /// Where it stands and what comes next, in a sentence or two.
    pub why: String,
    pub branch: Branch,
    /// The branch that holds its edits.
    pub head: Option<Branch>,
    pub pull_request: Option<TrialPull>,
    /// Of its pull request, or else of its first run.
    pub url: Option<String>,
    pub started_at: Time,
    pub started_by: String,
    pub ended_at: Option<Time>,
    /// The most jobs of each shard.
    pub budget: u32,
    /// How much of the budget the busiest shard has been given.
    pub spent: u32,
    pub tests: Vec<TrialTest>,
    pub runs: Vec<TrialRun>,
    /// Why this call could not advance it.
    pub problem: Option<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct TrialPull {
    pub number: u64,
    pub url: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct TrialTest {
    #[serde(flatten)]
    pub disable: DisableKey,
    pub verdict: TrialVerdict,
    pub why: String,
    /// The jobs of this trial that count towards its proof.
    pub clean_jobs: u32,
    /// From all its evidence, in this trial or not.
    pub proof: Proof,
    /// Of the job that failed, or else of the newest that passed.
    pub url: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[ts(export)]
pub enum TrialVerdict {
    /// It has no result yet, and may still get one.
    Waiting,
    /// It has only passed, and its proof is not complete.
    Passing,
    Proven,
    Failed,
    NeverRan,
    /// The branch no longer has this disable.
    Gone,
}

impl TrialVerdict {
    /// Whether finishing the trial re-enables it.
    pub fn is_kept(self) -> bool {
        matches!(self, Self::Passing | Self::Proven)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct TrialRun {
    pub id: u64,
    pub workflow: String,
    pub url: Option<String>,
    pub attempt: u32,
    /// GitHub's word for how it ended. Absent while it is under way.
    pub conclusion: Option<String>,
    /// It has ended, and all its results are stored.
    pub is_read: bool,
}
