//! Shared decisions, backups and the health check.

use std::path::PathBuf;

use tauri::ipc::Channel;
use unskip_engine::{
    Notice, Result,
    actions::upkeep::{self, Backup, Check, Restored},
    project::privacy::Audience,
    sources::decisions::{self, ListedDecision, Shared},
};

use crate::session::Open;

#[tauri::command]
pub async fn preview_share(session: Open<'_>, notices: Channel<Notice>) -> Result<Shared> {
    session.run(notices, decisions::preview_share).await
}

#[tauri::command]
pub async fn share_decisions(
    session: Open<'_>,
    notices: Channel<Notice>,
    accept_remote: bool,
) -> Result<Shared> {
    session
        .run(notices, move |project, task| {
            if accept_remote {
                decisions::accept_remote(project, task)?;
            }
            decisions::share(project, task)
        })
        .await
}

#[tauri::command]
pub async fn lapsed_decisions(session: Open<'_>) -> Result<Vec<ListedDecision>> {
    let all = session.with_project(decisions::list).await?;
    Ok(all.into_iter().rev().filter(|listed| listed.lapsed.is_some()).collect())
}

#[tauri::command]
pub async fn back_up(
    session: Open<'_>,
    notices: Channel<Notice>,
    file: PathBuf,
    with_jira_text: bool,
) -> Result<Backup> {
    let audience = if with_jira_text { Audience::User } else { Audience::Team };
    session.run(notices, move |project, task| upkeep::backup(project, &file, audience, task)).await
}

#[tauri::command]
pub async fn restore(
    session: Open<'_>,
    notices: Channel<Notice>,
    file: Option<PathBuf>,
) -> Result<Restored> {
    session
        .while_closed(notices, move |options, env, task| {
            upkeep::restore(options, env, file.as_deref(), task)
        })
        .await
}

#[tauri::command]
pub async fn doctor(session: Open<'_>, notices: Channel<Notice>) -> Result<Vec<Check>> {
    let options = session.options()?;
    session
        .run_without_project(notices, move |env, task| Ok(upkeep::doctor(&options, &env, task)))
        .await
}
