//! The browser, native dialogs and notifications.
//!
//! The web view has no permission to use these itself: it reaches them through the commands here.

use std::path::PathBuf;

use tauri::{AppHandle, Url};
use tauri_plugin_dialog::{DialogExt, FilePath};
use tauri_plugin_notification::NotificationExt;
use unskip_engine::{Error, ErrorKind, Result, project::backups};

use crate::session::blocking;

/// Links come from catalogs, logs and tickets, so only web addresses are followed.
#[tauri::command]
pub async fn open_link(url: String) -> Result<()> {
    let link = Url::parse(&url).ok().filter(|link| matches!(link.scheme(), "http" | "https"));
    let link = link.ok_or_else(|| Error::input(format!("`{url}` is not a web address")))?;
    blocking(move || tauri_plugin_opener::open_url(link, None::<&str>).map_err(system_failed)).await
}

#[tauri::command]
pub async fn pick_folder(app: AppHandle, title: String) -> Result<Option<PathBuf>> {
    blocking(move || {
        app.dialog().file().set_title(title).blocking_pick_folder().map(local_path).transpose()
    })
    .await
}

#[tauri::command]
pub async fn pick_files(app: AppHandle, title: String) -> Result<Vec<PathBuf>> {
    blocking(move || {
        let picked = app.dialog().file().set_title(title).blocking_pick_files();
        picked.into_iter().flatten().map(local_path).collect()
    })
    .await
}

#[tauri::command]
pub async fn pick_save_path(app: AppHandle, name: String) -> Result<Option<PathBuf>> {
    blocking(move || {
        app.dialog().file().set_file_name(name).blocking_save_file().map(local_path).transpose()
    })
    .await
}

/// Asks where to save `text`, and returns that place unless the user thought better of it.
#[tauri::command]
pub async fn save_text(app: AppHandle, name: String, text: String) -> Result<Option<PathBuf>> {
    let Some(path) = pick_save_path(app, name).await? else { return Ok(None) };
    blocking(move || {
        backups::write_file(&path, &text)?;
        Ok(Some(path))
    })
    .await
}

#[tauri::command]
pub async fn notify(app: AppHandle, title: String, body: String) -> Result<()> {
    app.notification().builder().title(title).body(body).show().map_err(system_failed)
}

fn local_path(picked: FilePath) -> Result<PathBuf> {
    picked.into_path().map_err(system_failed)
}

fn system_failed(error: impl std::error::Error) -> Error {
    Error::caused_by(ErrorKind::Source, &error)
}
