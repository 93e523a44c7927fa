//! The system's git, through its plumbing. Users have blobless and sparse clones, credential
//! helpers and signing, and only their own git honours them all.

mod command;
mod error;
mod repository;

pub use error::{Error, Result};
pub use repository::Repository;
