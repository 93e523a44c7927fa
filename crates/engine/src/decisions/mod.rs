//! What triagers chose.

mod ahead;
mod decide;
mod lapses;
mod log;
mod running;
mod share;
mod timeline;

pub use decide::{decide, describe, undo, undo_latest};
pub(crate) use lapses::new_lapses;
pub use lapses::{Lapse, ListedDecision, list};
pub use log::DecisionLog;
pub(crate) use running::is_running;
pub use running::{RunningStanding, RunningTest, decide_on_running, running_standings};
pub use share::{Shared, SharingSettings, accept_remote, preview_share, receive, share};
pub use timeline::timeline;
