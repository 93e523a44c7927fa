//! Tickets, their links to disables, and what is written to their trackers.

use std::path::PathBuf;

use tauri::ipc::Channel;
use unskip_engine::{
    Notice, Result,
    changes::Change,
    tickets::{
        self, CommentDraft, CommentRequest, CsvImport, CsvOptions, FiledTicket, FilingRequest,
        SearchHit, Suggestion, TicketDraft, TicketPage, TicketRow, TrackerOutcome,
        ticket::RemoteLink,
    },
};
use unskip_model::{Branch, Decision, TicketKey};

use crate::session::Open;

#[tauri::command]
pub async fn list_tickets(session: Open<'_>) -> Result<Vec<TicketRow>> {
    session.with_project(tickets::list).await
}

#[tauri::command]
pub async fn search_tickets(session: Open<'_>, text: String, limit: u32) -> Result<Vec<SearchHit>> {
    session.with_project(move |project| tickets::search(project, &text, limit)).await
}

#[tauri::command]
pub async fn ticket_page(session: Open<'_>, key: TicketKey) -> Result<TicketPage> {
    session.with_project(move |project| tickets::page(project, &key)).await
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
    session.with_project(move |project| tickets::suggestions(project, branch.as_ref())).await
}

#[tauri::command]
pub async fn accept_links(
    session: Open<'_>,
    suggestions: Vec<Suggestion>,
) -> Result<Vec<Decision>> {
    session.with_project(move |project| tickets::accept(project, &suggestions)).await
}

#[tauri::command]
pub async fn unwritten_links(session: Open<'_>, branch: Option<Branch>) -> Result<Vec<Change>> {
    session.with_project(move |project| tickets::unwritten_links(project, branch.as_ref())).await
}

#[tauri::command]
pub async fn preview_ticket(session: Open<'_>, request: FilingRequest) -> Result<TicketDraft> {
    session.with_project(move |project| tickets::preview_ticket(project, &request)).await
}

#[tauri::command]
pub async fn file_ticket(
    session: Open<'_>,
    notices: Channel<Notice>,
    request: FilingRequest,
) -> Result<FiledTicket> {
    session.run(notices, move |project, task| tickets::file_ticket(project, &request, task)).await
}

#[tauri::command]
pub async fn preview_comment(session: Open<'_>, request: CommentRequest) -> Result<CommentDraft> {
    session.with_project(move |project| tickets::preview_comment(project, &request)).await
}

#[tauri::command]
pub async fn post_comment(
    session: Open<'_>,
    notices: Channel<Notice>,
    request: CommentRequest,
) -> Result<String> {
    session.run(notices, move |project, task| tickets::post_comment(project, &request, task)).await
}

#[tauri::command]
pub async fn preview_remote_link(
    session: Open<'_>,
    key: TicketKey,
    link: RemoteLink,
) -> Result<RemoteLink> {
    session.with_project(move |project| tickets::preview_remote_link(project, &key, &link)).await
}

#[tauri::command]
pub async fn add_remote_link(
    session: Open<'_>,
    notices: Channel<Notice>,
    key: TicketKey,
    link: RemoteLink,
) -> Result<RemoteLink> {
    session
        .run(notices, move |project, task| tickets::add_remote_link(project, &key, &link, task))
        .await
}
