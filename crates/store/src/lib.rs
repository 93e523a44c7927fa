//! Unskip's SQLite database, and the only SQL. CI logs expire and decisions exist nowhere else,
//! so this is the record.

pub mod ci;
mod copies;
mod database;
mod decisions;
mod documents;
mod error;
pub mod evidence;
pub mod history;
mod json;
mod privacy;
pub mod results;
mod schema;
pub mod sources;
pub mod tickets;
pub mod trials;

pub use copies::beside;
pub use database::Store;
pub use error::{Error, Result};
