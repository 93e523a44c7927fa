//! Tickets, their comments, and their links to disables.

mod book;
mod export;
mod fixes;
mod keys;
mod linking;
mod mentions;
mod page;
mod save;
mod search;
pub mod settings;
pub(crate) mod sites;
mod sync;
mod timeline;
mod write;

pub use book::TicketBook;
pub use export::{CsvImport, CsvOptions, import_csv};
pub use fixes::Fix;
pub use keys::{linker, parse_key};
pub use linking::{Basis, Suggestion, accept, change_of, suggestions, unwritten_links};
pub(crate) use mentions::tickets_naming;
pub use page::{Citation, TicketPage, TicketRow, list, page};
pub use search::{SearchHit, matching_keys, search};
pub use sync::{TrackerOutcome, refresh, sources, sync};
pub use timeline::timeline;
pub use unskip_remote::{jira::export::DateOrder, rich_text, ticket};
pub use write::{
    CommentDraft, CommentRequest, FiledTicket, FilingRequest, FilingSubject, TicketDraft,
    add_remote_link, file_ticket, keep_comment, post_comment, preview_comment, preview_remote_link,
    preview_ticket,
};

/// The text's first `chars` characters, and an ellipsis if there were more. It is made plain
/// first, so that no secret is halved.
pub(crate) fn cut(text: &str, chars: usize) -> String {
    let text = &*crate::privacy::plain::text(text);
    let end = text.char_indices().nth(chars).map(|(end, _)| end);
    end.map_or_else(|| text.to_owned(), |end| format!("{}…", &text[..end]))
}
