//! Tickets, their links to disables, and what is written to their trackers.

use std::path::PathBuf;

use tauri::ipc::Channel;
use unskip_engine::{
    Notice, Result,
    actions::{
        linking::{self, Suggestion},
        ticket_writes::{
            self, CommentDraft, CommentRequest, FiledTicket, FilingRequest, TicketDraft,
        },
    },
    sources::{
        change_set::Change,
        tickets::{self, CsvImport, CsvOptions, SearchHit, TrackerOutcome, ticket::RemoteLink},
    },
    views::ticket_pages::{self, TicketPage, TicketRow},
};
use unskip_model::{Branch, Decision, TicketKey};

use crate::session::Open;

#[tauri::command]
pub async fn list_tickets(session: Open<'_>) -> Result<Vec<TicketRow>> {
    session.with_project(ticket_pages::list).await
}

#[tauri::command]
pub async fn search_tickets(session: Open<'_>, text: String, limit: u32) -> Result<Vec<SearchHit>> {
    session.with_project(move |project| tickets::search(project, &text, limit)).await
}

#[tauri::command]
pub async fn ticket_page(session: Open<'_>, key: TicketKey) -> Result<TicketPage> {
    session.with_project(move |project| ticket_pages::page(project, &key)).await
}

#[tauri::command]
pub async fn refresh_ticket(
    session: Open<'_>,
    notices: Channel<Notice>,
    key: TicketKey,
) -> Result<Vec<TrackerOutcome>> {
    session.run(notices, move |project, task| tickets::refresh(project, &[key], task)).await
}

#[tauri::command]
pub async fn import_tickets(
    session: Open<'_>,
    notices: Channel<Notice>,
    path: PathBuf,
    options: CsvOptions,
) -> Result<CsvImport> {
    session
        .run(notices, move |project, task| tickets::import_csv(project, &path, &options, task))
        .await
}

#[tauri::command]
pub async fn suggested_links(session: Open<'_>, branch: Option<Branch>) -> Result<Vec<Suggestion>> {
    session.with_project(move |project| linking::suggestions(project, branch.as_ref())).await
}

#[tauri::command]
pub async fn accept_links(
    session: Open<'_>,
    suggestions: Vec<Suggestion>,
) -> Result<Vec<Decision>> {
    session.with_project(move |project| linking::accept(project, &suggestions)).await
}

#[tauri::command]
pub async fn unwritten_links(session: Open<'_>, branch: Option<Branch>) -> Result<Vec<Change>> {
    session.with_project(move |project| linking::unwritten_links(project, branch.as_ref())).await
}

#[tauri::command]
pub async fn preview_ticket(session: Open<'_>, request: FilingRequest) -> Result<TicketDraft> {
    session.with_project(move |project| ticket_writes::preview_ticket(project, &request)).await
}

#[tauri::command]
pub async fn file_ticket(
    session: Open<'_>,
    notices: Channel<Notice>,
    request: FilingRequest,
) -> Result<FiledTicket> {
    session
        .run(notices, move |project, task| ticket_writes::file_ticket(project, &request, task))
        .await
}

#[tauri::command]
pub async fn preview_comment(session: Open<'_>, request: CommentRequest) -> Result<CommentDraft> {
    session.with_project(move |project| ticket_writes::preview_comment(project, &request)).await
}

#[tauri::command]
pub async fn post_comment(
    session: Open<'_>,
    notices: Channel<Notice>,
    request: CommentRequest,
) -> Result<String> {
    session
        .run(notices, move |project, task| ticket_writes::post_comment(project, &request, task))
        .await
}

#[tauri::command]
pub async fn preview_remote_link(
    session: Open<'_>,
    key: TicketKey,
    link: RemoteLink,
) -> Result<RemoteLink> {
    session
        .with_project(move |project| ticket_writes::preview_remote_link(project, &key, &link))
        .await
}

#[tauri::command]
pub async fn add_remote_link(
    session: Open<'_>,
    notices: Channel<Notice>,
    key: TicketKey,
    link: RemoteLink,
) -> Result<RemoteLink> {
    session
        .run(notices, move |project, task| {
            ticket_writes::add_remote_link(project, &key, &link, task)
        })
        .await
}
