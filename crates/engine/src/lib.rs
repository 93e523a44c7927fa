//! Unskip's use cases, shared by the window and the command line.
//!
//! Each is a blocking function over a [`Project`]. Long ones also take a [`Task`], through which
//! they report progress and notice cancellation. Nothing here prints.

pub mod blockers;
pub mod board;
pub mod changes;
pub mod ci;
mod commit_index;
pub mod decisions;
pub mod demo;
pub mod desk;
mod digest;
mod environment;
mod error;
pub mod evidence;
pub mod history;
pub mod import;
pub mod ingest;
pub mod lint;
pub mod local_run;
pub mod meeting;
pub mod privacy;
mod project;
pub mod results;
pub mod review;
pub mod settings;
mod shell;
pub mod sign_in;
mod suites;
pub mod sync;
mod task;
pub mod tickets;
pub mod trials;
pub mod upkeep;
pub mod watch;
mod workflow_file;

pub use environment::Environment;
pub use error::{Error, ErrorKind, Result};
pub use project::{OpenOptions, Project};
pub use task::{Notice, Task};
pub use unskip_remote::rich_text;
