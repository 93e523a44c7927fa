//! Tickets, their comments, and their links to disables.

mod book;
mod fixes;
mod keys;
mod mentions;
pub mod settings;
mod timeline;

pub use book::TicketBook;
pub use fixes::Fix;
pub use keys::{linker, parse_key};
pub use timeline::timeline;
pub use unskip_remote::{rich_text, ticket};
