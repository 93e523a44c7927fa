//! What Unskip and its copy on a lab say to each other.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use unskip_model::{Branch, CatalogId, CommitId, TestName, Time};
use unskip_runner::{Request, RunSettings, Stop};
use unskip_triage::proof::ProofRules;

use crate::{
    actions::local_run::{Bypass, KeptOff},
    project::settings::LabSettings,
    sources::evidence_file::EvidenceFile,
};

/// Raise it with any change to these types or to the runner's `Request`.
const PROTOCOL: u32 = 3;
/// The hidden command that the agent answers to.
pub(super) const AGENT: &str = "on-lab";
/// Starts the line of a reply, since a login script may print others.
pub(super) const REPLY: &str = "unskip-reply:";

/// Both sides must have the same.
pub fn version() -> String {
    let (release, reader) = (env!("CARGO_PKG_VERSION"), unskip_reports::READER_VERSION);
    format!("unskip-{release}-lab{PROTOCOL}-reader{reader}")
}

#[derive(Serialize, Deserialize)]
pub(super) struct Question {
    /// Holds the jobs of one project on one lab.
    pub folder: String,
    /// Stands for the database that asks.
    pub asker: String,
    pub about: About,
}

#[derive(Serialize, Deserialize)]
pub(super) enum About {
    /// Makes the job's folder, and gives its path.
    Accept(Box<Order>),
    /// The asker's jobs, and those of others on the same lab that nobody has collected.
    List(Box<LabSettings>),
    Fetch {
        job: String,
        is_over: bool,
    },
    Stop {
        job: String,
    },
    /// All that was fetched is stored.
    Release {
        job: String,
        ended: usize,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Order {
    pub id: String,
    pub owner: String,
    pub lab: LabSettings,
    pub clock: Clock,
    pub run: RunSettings,
    pub rules: ProofRules,
    /// After this long, the job is ended as stuck.
    pub minutes: Option<u32>,
    /// Without it, the job is a survey.
    pub tests: Option<Run>,
}

/// Sittings and failures are ordered by time, so a lab's wrong clock must not date its jobs.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Clock {
    Ahead { seconds: i64 },
    Stopped { at: Time },
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Run {
    /// Each is a job of its own, with its own evidence file. On Slurm, a task of one array.
    pub parts: Vec<Request>,
    pub branch: Branch,
    /// In place of the one that the lab gives.
    pub commit: Option<CommitId>,
    pub catalog: Option<CatalogId>,
    pub kept_off: KeptOff,
    pub bypass: Bypass,
    pub multi_gpu_cases: BTreeSet<String>,
    /// It does not start without a real GPU of its target, where that needs one.
    pub requires_gpu: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Jobs {
    pub now: Time,
    pub jobs: Vec<Listed>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Listed {
    pub id: String,
    pub is_own: bool,
    pub is_survey: bool,
    /// A process that the agent started for it is alive.
    pub is_alive: bool,
    pub done: u64,
    pub total: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Fetched {
    pub order: Order,
    /// One for each part that started, and another each time that Slurm started it again.
    pub executions: Vec<Execution>,
    /// What Slurm, or a program that could not start, wrote.
    pub complaints: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Execution {
    pub name: String,
    pub evidence: Option<String>,
    pub survey: Option<Survey>,
    /// Absent if it was killed.
    pub ending: Option<Ending>,
    pub log: String,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ending {
    pub stop: Option<Stop>,
    /// Why it ran no test.
    pub problem: Option<Problem>,
    pub gpu_seconds: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Problem {
    pub message: String,
    pub hint: Option<String>,
    /// The request is at fault, and not the lab.
    pub is_input: bool,
}

/// A lab's machine and build, as a job finds them.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Survey {
    /// It has no attempts.
    pub file: EvidenceFile,
    pub tests: Vec<TestName>,
    /// Why some tests, or all, could not be listed.
    pub unlisted: Option<String>,
}

impl Order {
    pub fn parts(&self) -> usize {
        self.tests.as_ref().map_or(1, |run| run.parts.len())
    }
}

impl Clock {
    pub fn at_home(self, on_lab: Time) -> Time {
        match self {
            Self::Ahead { seconds } => on_lab.plus_seconds(-seconds),
            Self::Stopped { at } => at,
        }
    }
}
