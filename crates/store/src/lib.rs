//! Unskip's SQLite database, and the only SQL. CI logs expire and decisions exist nowhere else,
//! so this is the record.

pub mod ci;
mod database;
mod decisions;
mod documents;
mod error;
pub mod evidence;
pub mod history;
mod json;
pub mod results;
pub mod sources;
pub mod tickets;
pub mod trials;

pub use database::Store;
pub use error::{Error, Result};
