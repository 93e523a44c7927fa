#![allow(clippy::unwrap_used)]

mod github;
mod trackers;
