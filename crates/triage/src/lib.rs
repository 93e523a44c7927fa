//! Turns facts into states, proof and queues, each with its sentence. No I/O and no clock.

#[cfg(test)]
mod fixtures;
pub mod judgement;
pub mod proof;
mod proof_rules;
pub mod queues;
pub mod standing;
pub mod states;
mod thresholds;
pub mod watch;
