//! Faults in the work tree's catalog.

pub mod settings;
