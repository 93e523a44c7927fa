//! GitHub's REST API, on github.com or an Enterprise Server.
//!
//! Replies are read into lenient types of our own, since octocrab's are stricter than GitHub's
//! description and one odd item would fail a whole page.

mod accounts;
mod client;
mod comments;
mod commits;
mod downloads;
mod error;
mod graphql;
mod limits;
mod pulls;
mod reruns;
mod route;
mod runs;
mod transport;

pub use accounts::{Account, Permissions, Repository};
pub use client::GitHub;
pub use comments::Comment;
pub use commits::Comparison;
pub use downloads::{Destination, Download};
pub use error::{Error, Result};
pub use limits::Waits;
pub use pulls::{Label, NewPull, Opened, Pull, PullEdit, PullFile, PullSide, PullState, RepoRef};
pub use reruns::{Dispatch, NoRerun};
pub use route::Route;
pub use runs::{Artifact, RUN_LIST_CAP, Run, RunJob, RunPage};
