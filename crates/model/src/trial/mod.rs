//! A trial on CI, as the database holds it.

mod join;
mod parts;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use self::parts::*;
use crate::{Branch, CommitId, DisableKey, Job, JobKey, Time};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub id: u32,
    /// Set if it came from a database in which it has another number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub renumbered_from: Option<u32>,
    pub request: TrialRequest,
    pub branch: Branch,
    pub budget: u32,
    pub started_at: Time,
    pub started_by: String,
    pub ended_at: Option<Time>,
    pub state: TrialState,
    pub why: String,
    /// As last observed. Once the trial has ended, they stay as they were.
    pub tests: Vec<TrialTest>,

    pub head: Option<Branch>,
    /// Every commit that was made for `head`, oldest first. Any other tip is someone else's work.
    pub revisions: Vec<Revision>,
    pub pushed_at: Option<Time>,
    pub pull: Option<TrialPull>,
    pub is_labelled: bool,

    /// The dispatches that set it going.
    pub launches: Vec<Launch>,
    pub orders: Vec<Order>,
    /// Why GitHub turned the last order down.
    pub refusal: Option<String>,
    pub runs: Vec<TrialRun>,
    /// For each run that tested another's binaries, the job of that other which it repeated.
    pub repeats: BTreeMap<u64, JobKey>,
    /// The jobs that its runs uploaded as evidence files.
    pub evidence: BTreeSet<JobKey>,
    /// What the ticket of `report_to` was last told.
    pub reported: Option<String>,
}

impl Trial {
    pub fn set_state(&mut self, state: TrialState, why: impl Into<String>, now: Time) {
        (self.state, self.why) = (state, why.into());
        self.ended_at = (!state.is_open()).then_some(now);
    }

    /// It names its branch once more in the key of each disable.
    pub fn rename_branch(&mut self, to: &Branch) {
        let tried = self.tests.iter_mut().map(|test| &mut test.disable);
        let enabled = self.revisions.iter_mut().flat_map(|revision| &mut revision.enables);
        let keys = self.request.disables.iter_mut().chain(tried).chain(enabled);
        keys.map(|key| &mut key.branch).chain([&mut self.branch]).for_each(|it| *it = to.clone());
    }

    pub fn name(&self) -> String {
        match &self.pull {
            Some(pull) => format!("trial {} (#{})", self.id, pull.number),
            None => format!("trial {}", self.id),
        }
    }

    pub fn url(&self) -> Option<String> {
        self.pull.as_ref().map(|pull| pull.url.clone()).or_else(|| self.runs.first()?.url.clone())
    }

    /// The disables that it may still re-enable.
    pub fn candidates(&self) -> impl Iterator<Item = &DisableKey> {
        self.tests.iter().filter(|test| test.verdict.may_pass()).map(|test| &test.disable)
    }

    /// Whether it has run all its jobs for `prove`, and has no branch for anyone to finish.
    pub fn is_used_up(&self) -> bool {
        self.request.by_prove
            && self.head.is_none()
            && matches!(self.state, TrialState::Concluded | TrialState::Closed)
    }

    pub fn made(&self, commit: &CommitId) -> bool {
        self.revisions.iter().any(|revision| revision.commit == *commit)
    }

    pub fn run_of(&self, job: &JobKey) -> Option<&TrialRun> {
        self.runs.iter().find(|run| job.starts_with(&format!("github/{}/", run.id)))
    }

    pub fn ran(&self, job: &JobKey) -> bool {
        self.run_of(job).is_some() || self.evidence.contains(job)
    }

    /// Whether the job is of a run that built the trial's newest commit itself.
    pub fn built(&self, job: &Job) -> bool {
        self.run_of(&job.key).is_some_and(|run| !self.repeats.contains_key(&run.id))
            && job.commit.as_ref() == self.revisions.last().map(|revision| &revision.commit)
    }

    pub fn orders_for(&self, account: &str, state: OrderState) -> u32 {
        self.orders.iter().filter(|it| it.account == account && it.state == state).count() as u32
    }

    pub fn has_pending_order(&self) -> bool {
        self.orders.iter().any(|order| order.state == OrderState::Pending)
    }

    /// Whether a run that tries each test for the first time has yet to be read.
    pub fn is_in_first_round(&self) -> bool {
        let is_unread_first = |run: &TrialRun| {
            !run.is_read && run.attempt == 1 && !self.repeats.contains_key(&run.id)
        };
        self.runs.is_empty()
            || self.runs.iter().any(is_unread_first)
            || self
                .launches
                .iter()
                .any(|it| self.orders_for(&it.account(), OrderState::Started) == 0)
    }
}

/// One commit of a trial's branch, and what its pull request says of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    pub commit: CommitId,
    pub enables: Vec<DisableKey>,
    pub title: String,
    pub body: String,
}

/// A request that makes CI run something.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub at: Time,
    /// The shard or the workflow whose budget it spends.
    pub account: String,
    pub kind: OrderKind,
    #[serde(rename = "fate")]
    pub state: OrderState,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OrderKind {
    /// Of a job of this run, as it stood at this attempt.
    Rerun { run: u64, attempt: u32 },
    Dispatch {
        launch: Launch,
        /// The runs that were there before it, so that finding the new one needs no clock.
        earlier: Vec<u64>,
        repeats: Option<JobKey>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OrderState {
    /// It may or may not have reached GitHub.
    Pending,
    Started,
    /// Nothing came of it, or nothing that can be told from someone else's run.
    Lost,
}
