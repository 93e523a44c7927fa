//! Stored jobs, and the states of running tests.

pub mod settings;
