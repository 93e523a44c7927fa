//! One comment on a ticket, which later updates edit.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::TicketKey;
use unskip_remote::rich_text::{Block, RichText, Span, markdown};
use unskip_store::records;

use super::{evidence, marker, note_blocks, read_back, signed_to_fit};
use crate::{
    Error, Project, Result, Task,
    project::{ticket_keys::parse_key, upstream},
    sources::tickets::{TicketBook, sites::require_site},
    views::ticket_pages::{citations, once_each},
};

const STATUS_TOPIC: &str = "status";

/// Tells a ticket how its disabled tests did in their trials.
#[derive(Debug, Clone, Deserialize, TS)]
pub struct CommentRequest {
    pub ticket: TicketKey,
    /// The pull request that re-enables them. Later updates go on naming it.
    pub pull_request: Option<TicketKey>,
    /// Plain text to put above the evidence.
    #[serde(default)]
    pub note: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct CommentDraft {
    pub ticket: TicketKey,
    pub pull_request: Option<TicketKey>,
    pub text: RichText,
}

/// It needs no network.
pub fn preview_comment(project: &Project, request: &CommentRequest) -> Result<CommentDraft> {
    let book = TicketBook::load(project)?;
    let ticket = book.present_key(&parse_key(project, &request.ticket)?).clone();
    let pull_request = match &request.pull_request {
        Some(typed) => Some(pull_key(project, typed)?),
        None => project.store.get(records::named_pull(&ticket))?.flatten(),
    };
    let rows = citations(project, &book, &ticket)?.into_iter().map(|cited| cited.disable);
    let rows = once_each(rows.collect());
    let mut blocks = note_blocks(&request.note)?;
    blocks.extend(pull_request.iter().map(|key| {
        let address =
            format!("{}/{}", upstream::web_url(&project.settings), key.replace('#', "/pull/"));
        let link = Span::link(key, &address);
        Block::Paragraph {
            spans: vec![Span::text("The pull request that re-enables its tests is "), link],
        }
    }));
    if rows.is_empty() && blocks.is_empty() {
        return Err(Error::input(format!(
            "no disable cites {ticket}, so there is nothing to tell it"
        ))
        .with_hint("Link it with `unskip link`, or name a pull request or write a note."));
    }
    let subjects: Vec<_> = rows.iter().map(|row| (&row.test, &row.target)).collect();
    if !rows.is_empty() {
        blocks.push(Block::paragraph("These tests cite this ticket, and are turned off."));
        blocks.push(evidence::disables_table(&rows));
    }
    blocks.extend(evidence::failures(project, &subjects)?);
    let text = signed_to_fit(&blocks, &marker(project, [STATUS_TOPIC]))?;
    Ok(CommentDraft { ticket, pull_request, text })
}

/// Posts what [`preview_comment`] shows, or edits the comment that was posted before.
/// Gives the comment's address.
pub fn post_comment(project: &Project, request: &CommentRequest, task: &Task) -> Result<String> {
    let CommentDraft { ticket, pull_request, text } = preview_comment(project, request)?;
    let url = upsert(project, &ticket, &marker(project, [STATUS_TOPIC]), &text, task)?;
    project.store.put(records::named_pull(&ticket), &pull_request)?;
    Ok(url)
}

/// The same with any text: the ticket gets one comment for each `topic`, such as a trial's name.
/// Tables lose their last rows until it fits. The caller shows the text first, and puts none of Jira's in it.
pub fn keep_comment(
    project: &Project,
    ticket: &TicketKey,
    topic: &str,
    text: &RichText,
    task: &Task,
) -> Result<String> {
    let marker = marker(project, [topic]);
    upsert(project, ticket, &marker, &signed_to_fit(&text.blocks, &marker)?, task)
}

pub(super) fn upsert(
    project: &Project,
    ticket: &TicketKey,
    marker: &str,
    text: &RichText,
    task: &Task,
) -> Result<String> {
    let url = if let Some((repo, number)) = ticket.on_github() {
        let (client, body) = (upstream::client(project)?, markdown::write(text));
        task.ask(client.upsert_comment(&repo, number, marker, &body))?.html_url
    } else {
        let client = require_site(&project.settings, ticket.jira_project().unwrap_or(ticket))?
            .connect(project, task)?;
        task.ask(client.upsert_comment(ticket, marker, text))?
    };
    read_back(project, ticket, task)?;
    Ok(url)
}

/// A number alone is one of this repository's.
fn pull_key(project: &Project, typed: &str) -> Result<TicketKey> {
    let hash = if typed.parse::<u64>().is_ok() { "#" } else { "" };
    let key = parse_key(project, &format!("{hash}{typed}"))?;
    match key.on_github() {
        Some(_) => Ok(key),
        None => Err(Error::input(format!("{key} is not a pull request"))),
    }
}
