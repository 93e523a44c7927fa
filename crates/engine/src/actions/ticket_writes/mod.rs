//! Writes to trackers, on request. Each write has a preview, and is safe to repeat.
//!
//! Nothing that is written is made of a ticket's own text, so none of Jira's can reach GitHub.

mod comment;
mod draft;
mod evidence;
mod filing;
mod findings;
mod hand_over;
mod link;

use unskip_model::TicketKey;
use unskip_remote::rich_text::{Block, RichText};

pub use self::{
    comment::{CommentDraft, CommentRequest, keep_comment, post_comment, preview_comment},
    draft::{FilingRequest, FilingSubject, TicketDraft, preview_ticket},
    filing::{FiledTicket, file_ticket},
    hand_over::{HandOver, HandOverDraft, HandedOver, hand_over, preview_hand_over},
    link::{add_remote_link, preview_remote_link},
};
use crate::{
    Error, ErrorKind, Project, Result, Task,
    project::{digest::sha256, upstream},
    sources::tickets,
};

const MAX_NOTE_CHARS: usize = 4000;

/// One word that names a write, the same on every machine.
fn marker<'a>(project: &Project, parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut text = upstream::repo(project).as_deref().unwrap_or_default().to_owned();
    text.extend(parts.into_iter().flat_map(|part| [part, "\0"]));
    format!("unskip{}", sha256(text, 8))
}

/// Jira has no hidden text, so the marker stands in plain sight.
fn signed(mut blocks: Vec<Block>, marker: &str) -> RichText {
    blocks.push(Block::paragraph(&format!("{} {marker}", tickets::SIGNATURE)));
    RichText { blocks }
}

/// The same, with its tables cut to as many rows as fit.
fn signed_to_fit(blocks: &[Block], marker: &str) -> Result<RichText> {
    evidence::fitted(evidence::most_rows(blocks), |shown| {
        signed(blocks.iter().flat_map(|block| evidence::shortened(block, shown)).collect(), marker)
    })
}

/// What the triager typed, a paragraph for each line.
fn note_blocks(note: &str) -> Result<Vec<Block>> {
    if note.chars().count() > MAX_NOTE_CHARS {
        return Err(Error::input(format!("a note may have {MAX_NOTE_CHARS} characters at most")));
    }
    let note = unskip_secrets::scrub(note);
    Ok(note.lines().map(str::trim).filter(|line| !line.is_empty()).map(Block::paragraph).collect())
}

/// Shows the write on the ticket's page at once. If this fails, the next sync catches up.
fn read_back(project: &Project, key: &TicketKey, task: &Task) -> Result<()> {
    match tickets::refresh(project, std::slice::from_ref(key), task) {
        Err(error) if error.kind != ErrorKind::Cancelled => Err(error),
        _ => Ok(()),
    }
}
