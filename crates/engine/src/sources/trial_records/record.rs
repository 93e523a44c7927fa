//! A trial as the database holds it.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{File, TryLockError},
    thread,
    time::Duration,
};

use serde::{Deserialize, Serialize};
use unskip_model::{Branch, CommitId, DisableKey, Job, JobKey, Time};

use super::{
    launch::Launch,
    view::{TrialPull, TrialRequest, TrialRun, TrialState, TrialTest, TrialVerdict, TrialView},
};
use crate::{
    Error, Project, Result, Task,
    sources::change_set::{Change, ChangeSet, EditAction},
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Trial {
    pub id: u32,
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

/// One commit of a trial's branch, and what its pull request says of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Revision {
    pub commit: CommitId,
    pub enables: Vec<DisableKey>,
    pub title: String,
    pub body: String,
}

/// A request that makes CI run something.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Order {
    pub at: Time,
    /// The shard or the workflow whose budget it spends.
    pub account: String,
    pub kind: OrderKind,
    #[serde(rename = "fate")]
    pub state: OrderState,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OrderKind {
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
pub(crate) enum OrderState {
    /// It may or may not have reached GitHub.
    Pending,
    Started,
    /// Nothing came of it, or nothing that can be told from someone else's run.
    Lost,
}

impl Trial {
    /// The caller has checked the request.
    pub fn new(project: &Project, request: TrialRequest, branch: Branch) -> Result<Self> {
        Ok(Self {
            id: Self::all(project)?.first().map_or(1, |newest| newest.id + 1),
            budget: request.budget.unwrap_or(project.settings.trials.budget).max(1),
            request,
            branch,
            started_at: project.now(),
            started_by: project.user(),
            ended_at: None,
            state: TrialState::Starting,
            why: "Starting it was interrupted. Advancing it carries on.".to_owned(),
            tests: Vec::new(),
            head: None,
            revisions: Vec::new(),
            pushed_at: None,
            pull: None,
            is_labelled: false,
            launches: Vec::new(),
            orders: Vec::new(),
            refusal: None,
            runs: Vec::new(),
            repeats: BTreeMap::new(),
            evidence: BTreeSet::new(),
            reported: None,
        })
    }

    /// Newest first.
    pub fn all(project: &Project) -> Result<Vec<Self>> {
        Ok(project.store.trials()?)
    }

    pub fn numbered(project: &Project, id: u32) -> Result<Self> {
        Self::all(project)?.into_iter().find(|trial| trial.id == id).ok_or_else(|| {
            Error::input(format!("there is no trial {id}"))
                .with_hint("`unskip trial list --all` gives the numbers.")
        })
    }

    pub fn save(&self, project: &Project) -> Result<()> {
        Ok(project.store.save_trial(self.id, self)?)
    }

    pub fn set_state(&mut self, state: TrialState, why: impl Into<String>, now: Time) {
        (self.state, self.why) = (state, why.into());
        self.ended_at = (!state.is_open()).then_some(now);
    }

    pub fn require_open(&self) -> Result<()> {
        if self.state.is_open() {
            return Ok(());
        }
        Err(Error::refused(format!("{} has ended", self.name())).with_hint(&self.why))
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
        let has_hope =
            |test: &&TrialTest| test.verdict.is_kept() || test.verdict == TrialVerdict::Waiting;
        self.tests.iter().filter(has_hope).map(|test| &test.disable)
    }

    pub fn enabling(&self, disables: &[DisableKey]) -> ChangeSet {
        let change = |key: &DisableKey| Change {
            catalog: Some(key.catalog.clone()),
            ..Change::new(key.test.clone(), key.target.clone(), EditAction::Enable)
        };
        ChangeSet {
            branch: Some(self.branch.clone()),
            lift_blockers: self.request.lift_blockers,
            ticket: self.request.ticket.clone(),
            ..ChangeSet::of(disables.iter().map(change))
        }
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

    pub fn view(self) -> TrialView {
        let is_launch =
            |order: &&Order| self.launches.iter().any(|it| it.account() == order.account);
        let repeats = self.orders.iter().filter(|order| !is_launch(order));
        let most = repeats.map(|order| self.orders_for(&order.account, OrderState::Started)).max();
        let clean = self.tests.iter().map(|test| test.clean_jobs).max().unwrap_or(0);
        TrialView {
            id: self.id,
            name: self.name(),
            url: self.url(),
            spent: match self.evidence.is_empty() {
                true => u32::from(!self.runs.is_empty()) + most.unwrap_or(0),
                false => clean.max(1),
            },
            way: self.request.way,
            state: self.state,
            why: self.why,
            branch: self.branch,
            head: self.head,
            pull_request: self.pull,
            started_at: self.started_at,
            started_by: self.started_by,
            ended_at: self.ended_at,
            budget: self.budget,
            tests: self.tests,
            runs: self.runs,
            problem: None,
        }
    }
}

/// Keeps the window and a scheduled command from both ordering the same job.
pub(crate) fn lock(project: &Project, task: &Task) -> Result<File> {
    let path = unskip_store::beside(project.database(), ".trials-lock");
    let file = File::create(&path).map_err(|error| Error::writing(&path, &error))?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(Error::writing(&path, &error)),
            Err(TryLockError::WouldBlock) => task.check()?,
        }
        task.progress("Waiting for other work on the trials", 0, None);
        thread::sleep(Duration::from_millis(100));
    }
}
