//! Stored jobs, and the states of running tests.

mod branch;
mod counting;
mod disabled;
mod grid;
mod groups;
mod jobs;
mod lane;
mod link;
mod not_running;
mod offer;
mod pull_request;
mod recent;
mod set_aside;
pub mod settings;
mod settle;
mod states;
mod summaries;

pub use branch::states_on;
pub use grid::{Grid, GridCell, GridColumn, GridJob, GridLane, grid};
pub use groups::{FailureGroup, GroupedTest, failure_groups};
pub use jobs::{
    LaneRow, Run, attempts, job, jobs, lanes, mean_durations, remap, runs, runs_within,
    tests_with_results, unmapped_jobs,
};
pub use link::JobLink;
pub use not_running::{NotRunning, not_running};
pub use offer::{DisableOffer, disable_offer};
pub use pull_request::{Blame, PullFailure, PullResults, compare_pull_request};
pub use recent::{Recent, recent};
pub use set_aside::{Overruling, SetAsideRow, overrule, set_aside};
pub use settle::settle;
pub use states::{TestFilter, TestRow, lane_states, tests, worst_tests};
pub use unskip_triage::states::{Cause, Mark, simulation};
