//! Opening a project, and keeping it up to date.

use std::{env, path::PathBuf};

use serde::Serialize;
use tauri::{State, ipc::Channel};
use unskip_engine::{
    Error, Notice, OpenOptions, Result,
    actions::{
        demo,
        sync::SourceOutcome,
        window_state::{self, RecentProject},
    },
    project::settings::{self, Settings},
    sources::history,
};

use crate::{launch::Launch, session::Open};

#[derive(Serialize)]
pub struct LaunchRequest {
    dir: Option<PathBuf>,
    demo: bool,
    offline: bool,
    home: Option<PathBuf>,
}

#[tauri::command]
pub fn launch_request(launch: State<'_, Launch>) -> LaunchRequest {
    let Launch { ref dir, demo, offline, .. } = *launch;
    LaunchRequest { dir: dir.clone(), demo, offline, home: env::home_dir() }
}

#[tauri::command]
pub async fn recent_projects(session: Open<'_>) -> Result<Vec<RecentProject>> {
    session.with_environment(|env| Ok(window_state::recent(&env))).await
}

#[tauri::command]
pub async fn open_project(
    session: Open<'_>,
    launch: State<'_, Launch>,
    dir: PathBuf,
) -> Result<PathBuf> {
    session.open(launch.options_for(dir)).await
}

#[tauri::command]
pub async fn open_demo(
    session: Open<'_>,
    launch: State<'_, Launch>,
    notices: Channel<Notice>,
) -> Result<PathBuf> {
    let options =
        session.run_without_project(notices, |env, task| demo::open_or_create(&env, task)).await?;
    session.open(OpenOptions { offline: options.offline || launch.offline, ..options }).await
}

#[tauri::command]
pub async fn clone_project(
    session: Open<'_>,
    launch: State<'_, Launch>,
    notices: Channel<Notice>,
    url: String,
    parent: PathBuf,
) -> Result<PathBuf> {
    if launch.offline {
        return Err(Error::input("cloning needs the network, and Unskip is working offline"));
    }
    let dir = session
        .run_without_project(notices, move |_, task| {
            window_state::clone_project(&url, &parent, task)
        })
        .await?;
    session.open(launch.options_for(dir)).await
}

#[tauri::command]
pub async fn project_settings(session: Open<'_>) -> Result<Settings> {
    session.with_project(|project| Ok(project.settings().clone())).await
}

/// The file may have changed while the user read `shown`, and they approve only what they saw.
#[tauri::command]
pub async fn trust_project(session: Open<'_>, shown: Vec<String>) -> Result<()> {
    session
        .with_project(move |project| {
            if settings::awaiting_trust(project) != shown {
                return Err(Error::refused("the settings have changed: read them again"));
            }
            settings::trust(project).map(drop)
        })
        .await
}

#[tauri::command]
pub async fn revision(session: Open<'_>) -> Result<i64> {
    session.with_observer(|project| project.revision()).await
}

#[tauri::command]
pub async fn read_git(session: Open<'_>, notices: Channel<Notice>) -> Result<Vec<String>> {
    session
        .run(notices, |project, task| {
            history::refresh(project, task)?;
            unskip_engine::actions::sync::news(project)
        })
        .await
}

#[tauri::command]
pub async fn sync(session: Open<'_>, notices: Channel<Notice>) -> Result<Vec<SourceOutcome>> {
    session.run(notices, unskip_engine::actions::sync::sync).await
}

#[tauri::command]
pub async fn read_document(session: Open<'_>, name: String) -> Result<Option<String>> {
    session.with_observer(move |project| window_state::read(project, &name)).await
}

#[tauri::command]
pub async fn write_document(session: Open<'_>, name: String, body: String) -> Result<()> {
    session.with_observer(move |project| window_state::write(project, &name, &body)).await
}

#[tauri::command]
pub fn cancel(session: Open<'_>, task: u32) {
    session.cancel(task);
}
