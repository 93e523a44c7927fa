//! Trials here and on labs, the proof that they earn, and the watch after a re-enable.

pub mod ctest;
pub mod labs;
pub mod local;
pub mod on_lab;
pub mod proof;
pub mod prove;
pub mod watch;
