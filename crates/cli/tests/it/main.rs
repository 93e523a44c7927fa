#![allow(clippy::unwrap_used)]

mod changes;
mod ci;
mod faults;
mod help;
mod history;
mod reports;
mod results;
mod review;
mod run;
mod support;
mod tickets;
mod triage;
mod trials;
