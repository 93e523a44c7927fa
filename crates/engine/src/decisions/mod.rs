//! What triagers chose.

mod decide;
mod log;
mod timeline;

pub use decide::{decide, describe, undo, undo_latest};
pub use timeline::timeline;
pub use log::DecisionLog;
