//! Reports and logs from files.

mod evidence;
mod files;
mod inspect;
mod job;
mod no_credit;
mod options;
mod store;
mod twins;

pub(crate) use evidence::evidence_in;
pub use inspect::{InspectedAttempt, inspect};
pub use options::ImportOptions;
pub use store::{ImportStatus, ImportedFile, import};
