//! What triagers chose.

mod ahead;
mod lapses;
mod log;
mod running;
mod share;
mod timeline;

pub(crate) use self::{lapses::new_lapses, running::is_running};
pub use self::{
    lapses::{Lapse, ListedDecision, list},
    log::DecisionLog,
    running::RunningTest,
    share::{Shared, accept_remote, preview_share, receive, share},
    timeline::{describe, timeline},
};
