//! The system's git, through its plumbing. Users have blobless and sparse clones, credential
//! helpers and signing, and only their own git honours them all.
//!
//! Nothing here starts a process per commit or per file, and only [`Repository::import`] and
//! [`OwnTree`] touch a work tree.

mod answers;
mod blobs;
mod command;
mod commit;
mod default_branch;
mod error;
mod identity;
mod import;
mod log;
mod own_tree;
mod remote;
mod repository;
mod revisions;
mod tree;
mod work_tree;

pub use blobs::{BlobId, Blobs};
pub use command::version;
pub use commit::{FileEdit, NewCommit};
pub use error::{Error, MAX_BLOB_BYTES, Result};
pub use identity::Origin;
pub use import::ScriptedCommit;
pub use log::LoggedCommit;
pub use own_tree::OwnTree;
pub use remote::{Lease, RemoteRepo, is_folder};
pub use repository::{ORIGIN, Repository};
pub use tree::{FileChange, TreeFile};
