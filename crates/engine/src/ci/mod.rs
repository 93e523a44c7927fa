//! Results from GitHub Actions.

pub mod settings;
