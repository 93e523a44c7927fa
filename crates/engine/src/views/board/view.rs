//! The board as the window and `--json` receive it. Scripts depend on these names.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{
    Blocker, Branch, CatalogId, CommitId, Decision, DisableKey, Event, Flag, Kind, Outcome, Proof,
    Queue, RepoName, Since, SourceLines, Target, TestName, TicketKey, TicketLink, TicketRole,
    TicketSource, TicketStatus, Time, UnreadList,
};
pub use unskip_triage::{health::Health, queues::NextStep};

use crate::{
    sources::{ci::OpenPull, freshness::Freshness, tickets::TicketBook},
    views::{
        comments::{CommentCell, RelevantComments},
        results::TestRow,
    },
};

/// Every present disable of one branch, and how far to trust the picture.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Board {
    pub project: ProjectSummary,
    pub disables: Vec<DisableRow>,
    pub sources: Vec<Freshness>,
    /// Targets that have disables and no CI lane.
    pub targets_without_lane: Vec<Target>,
    /// Catalog files that could not be read, each with its line and cause.
    pub problems: Vec<String>,
    /// What may turn more tests off.
    pub unread_lists: Vec<UnreadList>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ProjectSummary {
    pub name: String,
    pub root: String,
    pub repo: Option<RepoName>,
    pub branch: Branch,
    /// Every followed branch, the catalog's own first.
    pub branches: Vec<Branch>,
    pub catalogs: Vec<CatalogId>,
    /// Everything in it is invented.
    pub demo: bool,
    /// Settings that wait for the user's approval.
    pub awaiting_trust: Vec<String>,
    pub now: Time,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct DisableRow {
    pub test: TestName,
    pub target: Target,
    pub branch: Branch,
    pub catalog: CatalogId,
    pub kind: Kind,
    pub file: String,
    pub line: u32,
    pub reason: String,
    pub tickets: Vec<TicketCell>,
    pub since: SinceCell,
    pub age_days: i64,
    pub queue: Queue,
    pub flags: Vec<Flag>,
    /// The sentence that explains the queue.
    pub why: String,
    /// The queue was guessed from the reason's wording, and a triager can overrule it.
    pub guessed: bool,
    pub next_step: NextStep,
    /// An open one that lifts it.
    pub pull_request: Option<OpenPull>,
    pub proof: Proof,
    /// Whether it passes now.
    pub health: Health,
    /// When it last passed or failed, in a job that was fit to say so.
    pub last_run: Option<Time>,
    pub group: Option<String>,
    pub tags: Vec<String>,
    pub owner: Option<Owner>,
    /// The day of the latest snooze or promise, as `YYYY-MM-DD` in UTC. It may have passed.
    pub due: Option<String>,
    pub blockers: Vec<Blocker>,
    /// One outcome for each of its latest jobs on this target, oldest first.
    pub recent: Vec<Outcome>,
    /// All of `recent` is from before the disable, and says nothing of how it does now.
    pub recent_is_older: bool,
    /// The signature of its latest failure on this target.
    pub signature: Option<String>,
    pub snoozed_until: Option<Time>,
    pub note: Option<String>,
}

impl DisableRow {
    pub fn key(&self) -> DisableKey {
        DisableKey {
            branch: self.branch.clone(),
            catalog: self.catalog.clone(),
            test: self.test.clone(),
            target: self.target.clone(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct TicketCell {
    pub key: TicketKey,
    pub source: TicketSource,
    pub role: TicketRole,
    pub status: TicketStatus,
    pub url: Option<String>,
    pub latest_comment: Option<CommentCell>,
    /// Those that name the test or its target, or have to be read before a re-enable. Newest first.
    pub other_comments: Vec<CommentCell>,
}

impl TicketCell {
    pub(crate) fn of(link: TicketLink, book: &TicketBook, comments: RelevantComments) -> Self {
        let TicketLink { key, source, role } = link;
        let RelevantComments { latest: latest_comment, others: other_comments } = comments;
        let (status, url) = (book.status(&key), book.url(&key));
        Self { key, source, role, status, url, latest_comment, other_comments }
    }

    /// Whether it is the test's own ticket, or one that was only found near the entry.
    pub fn tracks(&self) -> bool {
        self.source <= TicketSource::Entry
            && !matches!(self.role, TicketRole::Placeholder | TicketRole::CitedPull)
    }

    pub fn is_pull(&self) -> bool {
        matches!(self.role, TicketRole::CitedPull | TicketRole::AwaitedPull)
    }

    /// Whether its status says something about the test, as that of an umbrella does not.
    pub fn decides_queue(&self) -> bool {
        TicketLink { key: self.key.clone(), source: self.source, role: self.role }.decides_queue()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct SinceCell {
    /// `YYYY-MM-DD`, in UTC.
    pub date: String,
    pub commit: CommitId,
    pub at_least: bool,
    pub author: String,
    pub subject: String,
}

impl From<&Since> for SinceCell {
    fn from(Since { commit, at_least }: &Since) -> Self {
        Self {
            date: commit.at.date(),
            commit: commit.id.clone(),
            at_least: *at_least,
            author: commit.author.clone(),
            subject: commit.subject.clone(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Owner {
    pub name: String,
    pub source: OwnerSource,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum OwnerSource {
    Decision,
    Ticket,
    Codeowners,
}

/// Everything about one test.
#[derive(Debug, Clone, Serialize, TS)]
pub struct TestDetail {
    pub test: TestName,
    pub disables: Vec<DisableRow>,
    /// For a test with no entry of its own, the disables of the patterns that cover it.
    pub patterns: Vec<DisableRow>,
    /// For a pattern, the known tests that it covers.
    pub covers: Vec<TestName>,
    /// How it does, and each of its template instances, where it runs.
    pub states: Vec<TestRow>,
    /// The titles of its tickets, where they have been read.
    pub ticket_summaries: BTreeMap<TicketKey, String>,
    pub source: Vec<SourceExcerpt>,
    /// The decisions in force, which `undo` can name.
    pub decisions: Vec<Decision>,
    /// Newest first.
    pub timeline: Vec<Event>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct SourceExcerpt {
    pub file: String,
    pub lines: SourceLines,
    pub url: Option<String>,
}
