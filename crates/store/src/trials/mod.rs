//! Trials on CI.
