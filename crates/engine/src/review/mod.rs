//! The weekly stale-disable review, and the release report.

pub mod settings;
