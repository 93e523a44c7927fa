//! Trials, on this machine and on CI.

use tauri::ipc::Channel;
use unskip_engine::{
    Notice, Result,
    local_run::{self, RunOptions, RunReport},
};

use crate::session::Open;

#[tauri::command]
pub async fn run_here(
    session: Open<'_>,
    notices: Channel<Notice>,
    options: RunOptions,
) -> Result<RunReport> {
    session.run(notices, move |project, task| local_run::run(project, &options, task)).await
}
