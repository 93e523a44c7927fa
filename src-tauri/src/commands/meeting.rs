//! A meeting's agenda and minutes.

use unskip_engine::{
    Result,
    views::meeting::{self, Agenda},
};

use crate::session::Open;

#[tauri::command]
pub async fn current_meeting(session: Open<'_>) -> Result<Option<Agenda>> {
    session.with_project(meeting::current).await
}

#[tauri::command]
pub async fn start_meeting(session: Open<'_>) -> Result<Agenda> {
    session.with_project(meeting::start).await
}

#[tauri::command]
pub async fn record_in_minutes(session: Open<'_>, text: String, url: Option<String>) -> Result<()> {
    session.with_project(move |project| meeting::record(project, &text, url.as_deref())).await
}

#[tauri::command]
pub async fn meeting_minutes(session: Open<'_>) -> Result<String> {
    session.with_project(meeting::minutes).await
}

#[tauri::command]
pub async fn end_meeting(session: Open<'_>) -> Result<String> {
    session.with_project(meeting::end).await
}
