//! The tray's changes, as a diff, as files or as a pull request.

use tauri::ipc::Channel;
use unskip_engine::{
    Notice, Result,
    actions::changes::{self, Destination, OpenedPull, Preview, PullOptions},
    sources::change_set::ChangeSet,
};

use crate::session::Open;

#[tauri::command]
pub async fn preview_changes(
    session: Open<'_>,
    notices: Channel<Notice>,
    set: ChangeSet,
    destination: Destination,
) -> Result<Preview> {
    session
        .run(notices, move |project, task| changes::preview(project, &set, destination, task))
        .await
}

#[tauri::command]
pub async fn write_changes(
    session: Open<'_>,
    notices: Channel<Notice>,
    set: ChangeSet,
    fingerprint: String,
) -> Result<Preview> {
    session
        .run(notices, move |project, task| changes::write(project, &set, Some(&fingerprint), task))
        .await
}

#[tauri::command]
pub async fn open_pull_request(
    session: Open<'_>,
    notices: Channel<Notice>,
    set: ChangeSet,
    fingerprint: String,
) -> Result<OpenedPull> {
    let options = PullOptions { fingerprint: Some(fingerprint), ..PullOptions::default() };
    session
        .run(notices, move |project, task| {
            changes::open_pull_request(project, &set, &options, task)
        })
        .await
}
