//! What triagers chose.

mod log;

pub use log::DecisionLog;
