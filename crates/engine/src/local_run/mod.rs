//! Trials on this machine.
