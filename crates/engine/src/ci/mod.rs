//! Results from GitHub Actions.
//!
//! A sync lists runs into the database, and then reads the unread ones newest first. Each log is
//! stored together with the note that it was read, so stopping at any point loses nothing.

mod artifacts;
mod cancelled;
mod chosen;
mod connection;
mod coverage;
mod endings;
mod exclusions;
mod ingest;
mod jobs;
mod lanes;
mod listing;
mod provenance;
mod reading;
pub mod settings;
mod sources;
mod sync;

pub(crate) use chosen::{read_run, test_workflows};
pub use connection::{api_url, client, credential, repo, require_repo, web_url};
pub use coverage::{TargetLanes, coverage};
pub(crate) use endings::{Ending, Endings};
pub use exclusions::Exclusions;
pub use ingest::ingest_log;
pub(crate) use jobs::note_read;
pub use jobs::{CiJob, CiJobState, LanePreview, jobs, preview_lanes, remap};
pub(crate) use lanes::LaneMap;
pub use lanes::{JobFacts, KnownLanes, lane_of};
pub use sources::is_configured;
pub use sync::{CiSync, sync};
