//! Tickets, their comments, and their links to disables.

pub mod settings;
