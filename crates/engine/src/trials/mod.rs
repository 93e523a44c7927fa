//! Trials on CI, by pull request and by workflow dispatch.

pub mod settings;
