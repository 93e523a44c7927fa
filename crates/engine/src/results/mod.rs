//! Stored jobs, and the states of running tests.

mod jobs;
mod recent;
pub mod settings;
mod settle;
mod summaries;

pub use jobs::{
    LaneRow, Recorded, Run, attempts, is_recorded, job, jobs, lanes, mean_durations, record, remap,
    runs, runs_within, tests_with_results, unmapped_jobs,
};
pub use recent::{Recent, recent};
pub use settle::settle;
