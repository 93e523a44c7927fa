//! The release report as the window, `--json` and the templates receive it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{Branch, Commit, DisableKey, Target, TestName, TicketKey, TicketStatus};

use crate::views::{
    board::{Board, DisableRow},
    results::{NotRunning, TestRow},
    review::Totals,
    watch::Verdict,
};

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ReleaseRequest {
    /// A branch, a tag or a commit.
    pub release: Branch,
    /// The release before it.
    pub against: Branch,
    /// Keep tickets' summaries and assignees, for a report that stays on this machine.
    #[serde(default)]
    pub with_jira_text: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ReleaseReport {
    pub against: Branch,
    /// The catalog's own branch.
    pub development: Branch,
    pub totals: Totals,
    /// The one with the most debt first.
    pub targets: Vec<ReleaseTarget>,
    pub turned_off: Vec<DisableRow>,
    pub turned_on: Vec<Lifted>,
    pub mended: Vec<MissingReenable>,
    /// The command that opens the pull request for those of them that can be backported.
    pub backport: Option<String>,
    /// Tests that are off on every one of `running_targets`.
    pub nowhere: Vec<TestName>,
    pub running_targets: Vec<Target>,
    /// The jobs of the release that states were worked out from. With none, nothing is known.
    pub jobs: usize,
    /// Regressed, broken and flaky tests, a row for each lane.
    pub failing: Vec<TestRow>,
    pub not_running: Vec<NotRunning>,
    /// Those that are open or unread, behind any of the above.
    pub tickets: Vec<ReleaseTicket>,
    pub holds_jira_text: bool,
    /// Every disable of the release, and the age of each source.
    #[serde(flatten)]
    pub board: Board,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ReleaseTarget {
    pub target: Target,
    pub totals: Totals,
    pub turned_off: usize,
    pub turned_on: usize,
}

/// Off in the earlier release, and not in this one.
#[derive(Debug, Clone, Serialize, TS)]
#[ts(rename = "LiftedDisable")]
pub struct Lifted {
    /// As the earlier release had it.
    #[serde(flatten)]
    pub disable: DisableRow,
    /// The test is gone, so nothing was turned on.
    pub removed: bool,
}

/// Re-enabled on the development branch, and still off on the release.
#[derive(Debug, Clone, Serialize, TS)]
#[ts(rename = "MendedDisable")]
pub struct MissingReenable {
    #[serde(flatten)]
    pub disable: DisableKey,
    pub reenabled: Commit,
    /// How it has done since, while it is watched.
    pub watch: Option<Verdict>,
    /// False if it has failed or gone missing since.
    pub can_backport: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ReleaseTicket {
    pub key: TicketKey,
    pub status: TicketStatus,
    pub url: Option<String>,
    pub summary: Option<String>,
    pub tests: Vec<TestName>,
}
