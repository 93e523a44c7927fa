//! Unskip's SQLite database, and the only SQL. CI logs expire and decisions exist nowhere else,
//! so this is the record.

mod branches;
pub mod ci;
mod copies;
mod database;
mod decisions;
mod error;
pub mod evidence;
pub mod history;
mod inspector;
mod json;
mod merge;
mod privacy;
pub mod records;
pub mod results;
mod schema;
pub mod sources;
pub mod tickets;
pub mod trials;

pub use branches::{BranchRecord, Renames};
pub use copies::beside;
pub use database::Store;
pub use decisions::Placement;
pub use error::{Error, Result};
pub use inspector::{Contents, Inspector, is_database};
pub use merge::{Merged, Prefer};
