//! Runs test binaries.
