//! What triagers decide about disables, running tests and jobs.

mod disables;
mod excuse;
mod overrule;
mod running;

pub use self::{
    disables::{decide, undo, undo_latest},
    excuse::require_failure,
    overrule::{Overruling, overrule},
    running::decide_on_running,
};
