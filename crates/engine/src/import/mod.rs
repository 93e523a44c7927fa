//! Reports and logs from files.

mod evidence;
mod files;
mod inspect;
mod job;
mod store;

pub(crate) use evidence::evidence_in;
pub use inspect::{InspectedAttempt, inspect};
pub use job::ImportOptions;
pub use store::{ImportStatus, ImportedFile, import};
