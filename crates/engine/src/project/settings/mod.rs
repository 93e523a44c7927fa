//! `unskip.yaml`, with a file for each of its sections.

mod blockers;
mod catalogs;
mod ci;
mod file;
mod labs;
mod lint;
mod preset;
mod pull_request;
mod repositories;
mod results;
mod review;
mod save;
mod sharing;
mod tickets;
mod trials;
mod trust;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_catalog::CatalogSettings;
use unskip_model::Branch;
use unskip_runner::RunSettings;
use unskip_triage::{
    policy::Policy, proof::ProofRules, queues::QueueRules, states::StateRules, watch::WatchRules,
};

use self::{
    blockers::BlockerSettings, ci::GithubSettings, pull_request::PullRequestSettings,
    results::ResultSettings, review::ReviewSettings, trials::TrialSettings,
};
pub(crate) use self::{
    blockers::BlockingRepository,
    ci::{Borrowing, CiSettings, CiSource, GpuFamily},
    file::{FILE_NAME, SettingsFile},
    lint::{Level, LintSettings},
    preset::preload_presets,
    pull_request::Convention,
    tickets::{JiraSite, TicketSettings},
    trials::TrialWorkflow,
};
pub use self::{
    ci::LaneRule,
    file::{at_hand, without_checkout},
    labs::{CI, LabSettings, SlurmSettings},
    save::{SettingsForm, form, save},
    sharing::SharingSettings,
    trust::{awaiting_trust, trust},
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The preset beneath these settings: `gpu`, `rocm`, `rocm-libraries` or `chipstar`. By
    /// default, those that fit the repository. `gpu` always applies.
    pub preset: Option<String>,
    /// The catalog's branch, or a tag or a commit. By default, the remote's default branch.
    pub branch: Option<Branch>,
    /// Other branches whose catalogs are followed too.
    pub follow: Vec<Branch>,
    /// Lists of disabled tests that no preset knows.
    #[serde(deserialize_with = "catalogs::checked")]
    pub catalogs: Vec<CatalogSettings>,
    pub github: GithubSettings,
    /// The repositories whose workflows run the tests. By default, those known for this project,
    /// or else its own.
    pub ci: Vec<CiSource>,
    pub ci_sync: CiSettings,
    /// Rules that give CI jobs their lanes. The first rule that fits decides. Yours replace the
    /// preset's.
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
    /// The machines and clusters on which `prove` runs tests.
    #[serde(deserialize_with = "labs::checked")]
    pub labs: Vec<LabSettings>,
    pub trials: TrialSettings,
    pub review: ReviewSettings,
    pub policy: Policy,
    pub sharing: SharingSettings,
    pub rules: Rules,
}

impl Settings {
    /// The variables that no test and no lab gets, besides those that look like credentials.
    pub(crate) fn hidden_variables(&self) -> Vec<String> {
        let of_jira = self.jira.iter().flat_map(|it| [&it.token_env, &it.email_env]).flatten();
        of_jira.chain(&self.run.hidden_variables).cloned().collect()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub queues: QueueRules,
    pub states: StateRules,
    pub proof: ProofRules,
    pub watch: WatchRules,
}
