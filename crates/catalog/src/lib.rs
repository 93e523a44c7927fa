//! Reads, lints and edits test catalogs.

pub mod references;
