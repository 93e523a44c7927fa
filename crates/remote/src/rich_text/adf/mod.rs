//! Atlassian Document Format, the JSON tree of Jira Cloud.

mod read;
mod write;

pub use read::read;
pub use write::write;
