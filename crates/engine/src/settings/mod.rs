//! `unskip.yaml`. Each area defines its own section; this module puts them together.

mod file;
mod preset;
mod save;
mod trust;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::Branch;
use unskip_triage::{proof::ProofRules, queues::QueueRules, states::StateRules, watch::WatchRules};

pub(crate) use file::SettingsFile;
pub use file::{at_hand, without_checkout};
pub use save::{SettingsForm, form, save};
pub use trust::{awaiting_trust, trust};

use crate::{
    blockers::settings::BlockerSettings,
    changes::settings::PullRequestSettings,
    ci::settings::{CiSettings, CiSource, GithubSettings, LaneRule},
    decisions::SharingSettings,
    lint::settings::LintSettings,
    local_run::RunSettings,
    results::settings::ResultSettings,
    review::settings::{Policy, ReviewSettings},
    tickets::settings::{JiraSite, TicketSettings},
    trials::settings::TrialSettings,
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(export)]
pub struct Settings {
    /// The catalog's branch. By default, the remote's default branch.
    pub branch: Option<Branch>,
    /// Other branches whose catalogs are followed too.
    pub follow: Vec<Branch>,
    pub github: GithubSettings,
    /// The repositories whose workflows run the tests. By default, those known for this project,
    /// or else its own.
    pub ci: Vec<CiSource>,
    pub ci_sync: CiSettings,
    pub lanes: Vec<LaneRule>,
    pub results: ResultSettings,
    /// The Jira sites from which tickets are read.
    pub jira: Vec<JiraSite>,
    pub tickets: TicketSettings,
    pub pull_request: PullRequestSettings,
    /// What else keeps a test from running once its entry is gone.
    pub blockers: BlockerSettings,
    pub lint: LintSettings,
    pub run: RunSettings,
    pub trials: TrialSettings,
    pub review: ReviewSettings,
    pub policy: Policy,
    pub sharing: SharingSettings,
    pub rules: Rules,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(export)]
pub struct Rules {
    pub queues: QueueRules,
    pub states: StateRules,
    pub proof: ProofRules,
    pub watch: WatchRules,
}
