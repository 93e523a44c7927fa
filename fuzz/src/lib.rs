//! What must hold of each parser's result, whatever it was given.

pub mod catalog;
pub mod markup;
pub mod report;

// Compiled from their sources, because their crate would bring two HTTP clients and TLS with it.
#[path = "../../crates/remote/src/jira/export/mod.rs"]
pub mod jira_export;
#[path = "../../crates/remote/src/rich_text/mod.rs"]
pub mod rich_text;
#[path = "../../crates/remote/src/ticket.rs"]
pub mod ticket;
