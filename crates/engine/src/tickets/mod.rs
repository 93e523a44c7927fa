//! Tickets, their comments, and their links to disables.

mod book;
mod export;
mod fixes;
mod keys;
mod mentions;
mod save;
mod search;
pub mod settings;
pub(crate) mod sites;
mod sync;
mod timeline;

pub use book::TicketBook;
pub use export::{CsvImport, CsvOptions, import_csv};
pub use fixes::Fix;
pub use keys::{linker, parse_key};
pub use save::remove_jira_text;
pub use search::{SearchHit, matching_keys, search};
pub use sync::{TrackerOutcome, refresh, sources, sync};
pub use timeline::timeline;
pub use unskip_remote::{jira::export::DateOrder, rich_text, ticket};
