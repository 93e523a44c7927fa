//! Turns facts into states, proof and queues, each with its sentence. No I/O and no clock.

pub mod proof;
pub mod queues;
pub mod standing;
pub mod states;
mod thresholds;
pub mod watch;
