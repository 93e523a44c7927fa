//! Small records that are read and replaced whole. Each name is given here, once, with its type and
//! with what becomes of it in a merge or a copy.

mod bodies;

use std::{
    collections::{BTreeMap, BTreeSet},
    marker::PhantomData,
};

use rusqlite::{Connection, OptionalExtension, params};
use serde::{Serialize, de::DeserializeOwned};
use unskip_model::{
    Branch, CommitId, DecisionId, Deployment, RepoName, Target, TestName, TicketKey, Time,
    UnreadList,
    diagnosis::{Bisected, Diagnosed},
    meeting::{FirstMinutes, Meeting, MeetingId, Minutes, PastMeeting},
    workflow::Endings,
};
use unskip_triage::snapshot::Snapshot;

pub use self::bodies::*;
use crate::{
    Result, Store,
    json::{Json, from_json},
};

/// The name under which a `T` is stored.
pub struct Record<T> {
    pub(crate) name: String,
    body: PhantomData<T>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MergeRule {
    /// It says how far its own database has got, which is untrue of another.
    Never,
    /// A list, which gains the other's items.
    Joined,
    /// That of the preferred database stays.
    Whole,
    /// The same, but it may quote reasons, and a copy without those leaves it out.
    Private,
}

macro_rules! records {
    ($($(#[$doc:meta])* $kind:ident($($key:ident: $type:ty),*): $body:ty = $start:literal, $rule:ident;)*) => {
        $($(#[$doc])*
        pub fn $kind($($key: $type),*) -> Record<$body> {
            let keys: &[String] = &[$($key.to_string()),*];
            Record { name: format!("{}{}", $start, keys.join(" ")), body: PhantomData }
        })*

        /// How the names of each kind start.
        pub(crate) const KINDS: &[(&str, MergeRule)] = &[$(($start, MergeRule::$rule)),*];
    };
}

records! {
    /// When the newest daily copy was made.
    last_backup(): Option<Time> = "backup/last", Never;
    /// In a copy, when it was made.
    backup_made(): Time = "backup/made", Never;
    /// The checkout's name and its oldest commit, which is in every full clone.
    backup_origin(): Option<(String, CommitId)> = "backup/origin", Never;
    backup_marks(): BTreeSet<String> = "backup/marks", Never;
    untold_news(): Vec<News> = "backup/news", Never;
    /// The version of the patterns for secrets that everything stored has been through.
    scrubbed(): u32 = "privacy/scrubbed", Never;
    /// The fingerprint of everything besides jobs that summaries depend on.
    summaries_basis(): String = "results.basis", Never;
    snapshot(branch: &Branch): Snapshot = "results.snapshot/", Never;
    /// The fingerprint of the rules by which synced jobs have their lanes.
    lane_rules(): String = "ci/lane-rules", Never;
    listed_runs(source: &str): Listed = "ci/listed/", Never;
    ci_reach(): Reach = "ci/reach", Never;
    pull_listing(repo: &RepoName): PullListing = "ci/pull-listing/", Never;
    catalog_pulls(repo: &RepoName): BTreeMap<u64, CatalogPull> = "ci/catalog-pulls/", Never;
    endings(run: u64): Endings = "ci/endings/", Never;
    /// With the fingerprint of the commit and the settings that they were found for.
    unread_lists(branch: &Branch): (String, Vec<UnreadList>) = "history/unread ", Never;
    /// The clone that read the stored history.
    history_reader(branch: &Branch): Marks = "history/reader ", Whole;
    /// For each decision that arrived before its own date, the latest time at which it can have been made.
    dated_ahead(): BTreeMap<DecisionId, Time> = "decisions/dated-ahead", Whole;
    /// The lapsed decisions that a sync has warned of.
    lapses_told(): BTreeSet<DecisionId> = "decisions/lapses-told", Joined;
    reviews_held(branch: &Branch): Vec<Time> = "review/held ", Joined;
    jira_deployment(api_url: &str): Deployment = "jira-deployment ", Whole;
    github_tickets(api_url: &str, repo: &RepoName): Bookmark = "github-tickets ", Whole;
    filing(marker: &str): LastTry = "ticket-filing ", Whole;
    /// The pull request that the comment on a ticket names.
    named_pull(ticket: &TicketKey): Option<TicketKey> = "ticket-pull-request ", Whole;
    collected(run: u64): Collected = "trials/evidence/", Whole;
    /// A digest for each comment that this user has been shown, and each disable that it was shown for.
    comments_read(): BTreeSet<String> = "comments-read", Private;
    diagnosis(target: &Target, test: &TestName): Diagnosed = "diagnosis ", Whole;
    bisection(target: &Target, test: &TestName): Bisected = "bisection ", Whole;
    meeting(): Option<Meeting> = "meeting/current", Private;
    past_meetings(): Vec<PastMeeting> = "meeting/past", Joined;
    minutes(meeting: &MeetingId): Minutes = "meeting/minutes ", Private;
    first_minutes(): FirstMinutes = "meeting/last", Private;
    /// Text whose shape is the window's own business, such as its tray or its saved views.
    window(name: &str): String = "window/", Private;
    /// It is stored last, so that a demo which was interrupted is finished next time.
    demo_finished(): bool = "demo/finished", Whole;
}

impl<T: DeserializeOwned> Record<T> {
    pub(crate) fn read(&self, db: &Connection) -> Result<Option<T>> {
        let mut select = db.prepare_cached("SELECT body FROM document WHERE name = ?")?;
        Ok(select.query_row([&self.name], from_json).optional()?)
    }
}

impl Store {
    pub fn get<T: DeserializeOwned>(&self, record: Record<T>) -> Result<Option<T>> {
        record.read(&self.db)
    }

    /// Changes a record in one transaction. One that is absent starts as its default.
    pub fn update<T: Serialize + DeserializeOwned + Default>(
        &self,
        record: Record<T>,
        change: impl FnOnce(&mut T),
    ) -> Result<()> {
        self.transaction(|| {
            let mut body = record.read(&self.db)?.unwrap_or_default();
            change(&mut body);
            self.put(record, &body)
        })
    }

    pub fn put<T: Serialize>(&self, record: Record<T>, body: &T) -> Result<()> {
        self.execute(
            "REPLACE INTO document (name, body) VALUES (?, ?)",
            params![record.name, Json(body)],
        )
    }
}
