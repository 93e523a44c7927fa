//! The wiki markup of Jira Data Center and of every CSV export.

mod inline;
mod read;
mod write;

pub use read::read;
pub use write::write;
