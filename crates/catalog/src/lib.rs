//! Reads, lints and edits test catalogs.
