//! Answers that are worked out from stored facts and evidence. None writes to a catalog or a host.

pub mod board;
pub mod comments;
pub mod meeting;
pub mod next_steps;
pub mod people;
pub mod results;
pub mod review;
pub mod running;
pub mod ticket_pages;
pub mod watch;
