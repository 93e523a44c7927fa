//! Results from GitHub Actions.
//!
//! A sync lists runs into the database, and then reads the unread ones, the most useful first.
//! Each log is stored together with the note that it was read, so stopping at any point loses nothing.

mod artifacts;
mod cancelled;
mod catalog_pulls;
mod chosen;
mod copied_stages;
mod coverage;
mod endings;
mod exclusions;
mod failure;
mod ingest;
mod jobs;
mod lanes;
mod listing;
mod lookups;
mod parts;
mod provenance;
mod pull_runs;
mod reach;
mod reading;
mod round;
mod sources;
mod sync;
mod words;

pub use unskip_model::workflow::CiJobState;

pub(crate) use self::{
    artifacts::run_of_artifact,
    catalog_pulls::{lifting_pulls, note_pull, read_open_pulls},
    chosen::{read_run, test_workflows},
    lanes::LaneMap,
};
pub use self::{
    catalog_pulls::OpenPull,
    coverage::{TargetLanes, coverage},
    exclusions::Exclusions,
    ingest::ingest_log,
    jobs::{CiJob, LanePreview, jobs, preview_lanes, remap},
    lanes::{JobFacts, KnownLanes, lane_of, why_unmapped},
    pull_runs::read_pull_request,
    reach::{CiReach, reach},
    round::CiSync,
    sources::is_configured,
    sync::sync,
};
