//! Since when each test has been off, found by comparing what each version of a catalog turns off.
//! Nothing here knows one dialect from another.

pub mod bounces;
mod continuity;
mod moves;
mod renames;
mod replay;
mod sequels;
mod tracker;

pub use self::{
    continuity::Reach,
    replay::Replay,
    sequels::{is_undone_by, sequels},
    tracker::renamed,
};
