//! Shared decisions, backups and the health check.

use std::path::PathBuf;

use tauri::ipc::Channel;
use unskip_engine::{
    Notice, Result,
    decisions::{self, Shared},
    upkeep::{self, Backup, Check, Restored},
};

use crate::session::Open;

#[tauri::command]
pub async fn preview_share(session: Open<'_>, notices: Channel<Notice>) -> Result<Shared> {
    session.run(notices, decisions::preview_share).await
}

#[tauri::command]
pub async fn share_decisions(session: Open<'_>, notices: Channel<Notice>) -> Result<Shared> {
    session.run(notices, decisions::share).await
}

#[tauri::command]
pub async fn back_up(session: Open<'_>, file: PathBuf, with_jira_text: bool) -> Result<Backup> {
    session.with_project(move |project| upkeep::backup(project, &file, with_jira_text)).await
}

#[tauri::command]
pub async fn restore(session: Open<'_>, file: Option<PathBuf>) -> Result<Restored> {
    session.while_closed(move |options, env| upkeep::restore(options, env, file.as_deref())).await
}

#[tauri::command]
pub async fn doctor(session: Open<'_>, notices: Channel<Notice>) -> Result<Vec<Check>> {
    let options = session.options()?;
    session
        .run_without_project(notices, move |env, task| Ok(upkeep::doctor(&options, &env, task)))
        .await
}
