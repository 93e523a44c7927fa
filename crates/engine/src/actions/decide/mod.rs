//! What triagers decide about disables, running tests and jobs.

mod disables;
mod overrule;
mod running;

pub use self::{
    disables::{decide, undo, undo_latest},
    overrule::{Overruling, overrule},
    running::decide_on_running,
};
