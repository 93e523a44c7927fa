//! A trial as it is asked for, and what is shown of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{DisableKey, Proof};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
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
    /// `prove` started it, and not a person.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(skip)]
    pub by_prove: bool,
}

keyword_type! { "kebab-case",
    #[derive(Default)]
    TrialWay {
        /// A draft pull request, which the project's CI builds and tests.
        #[default]
        PullRequest,
        /// A branch with no pull request, on which the project's own workflow is dispatched.
        Dispatch,
        /// The `re-enable-test` workflow, on binaries that are built already.
        Prebuilt,
    }
}

keyword_type! { "kebab-case",
    TrialState {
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
        /// Someone closed its pull request, it had nothing left to re-enable, or `prove` took over.
        Closed,
        Cancelled,
    }
}

impl TrialState {
    pub fn is_open(self) -> bool {
        !matches!(self, Self::Merged | Self::Closed | Self::Cancelled)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TrialPull {
    pub number: u64,
    pub url: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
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

keyword_type! { "kebab-case",
    TrialVerdict {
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
}

impl TrialVerdict {
    /// Whether finishing the trial re-enables it.
    pub fn is_kept(self) -> bool {
        matches!(self, Self::Passing | Self::Proven)
    }

    pub fn may_pass(self) -> bool {
        self.is_kept() || self == Self::Waiting
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "TrialLaunch")]
pub struct Launch {
    pub workflow: String,
    pub inputs: BTreeMap<String, String>,
}

impl Launch {
    /// Text that the title of its run holds, and no other run's.
    pub fn tag(&self) -> Option<&str> {
        self.inputs.get(TAG).map(String::as_str)
    }

    pub fn account(&self) -> String {
        [self.workflow.as_str()].into_iter().chain(self.tag()).collect::<Vec<_>>().join(" ")
    }
}

/// The input of `re-enable-test` that its run's title repeats.
pub const TAG: &str = "trial";
