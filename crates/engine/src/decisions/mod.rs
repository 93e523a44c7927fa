//! What triagers chose.

mod decide;
mod log;
mod share;
mod timeline;

pub use decide::{decide, describe, undo, undo_latest};
pub use log::DecisionLog;
pub use share::{Shared, SharingSettings, preview_share, receive, share};
pub use timeline::timeline;
