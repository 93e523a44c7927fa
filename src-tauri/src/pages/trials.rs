//! Trials, on this machine and on CI.

use std::path::PathBuf;

use tauri::ipc::Channel;
use unskip_engine::{
    Notice, Result,
    actions::{
        local_run::{self, RunOptions, RunReport},
        trials::{self, Cleanup, TrialEnding, TrialPlan},
    },
    sources::trial_records::{TrialRequest, TrialView},
};

use crate::{session::Open, typed::Typed};

#[tauri::command]
pub async fn run_here(
    session: Open<'_>,
    notices: Channel<Notice>,
    options: Typed<RunOptions>,
) -> Result<RunReport> {
    session.run(notices, move |project, task| local_run::run(project, &options.0, task)).await
}

#[tauri::command]
pub async fn list_trials(session: Open<'_>) -> Result<Vec<TrialView>> {
    session.with_project(trials::list).await
}

#[tauri::command]
pub async fn plan_trial(
    session: Open<'_>,
    notices: Channel<Notice>,
    request: Typed<TrialRequest>,
) -> Result<TrialPlan> {
    session.run(notices, move |project, task| trials::plan(project, &request.0, task)).await
}

#[tauri::command]
pub async fn start_trial(
    session: Open<'_>,
    notices: Channel<Notice>,
    request: TrialRequest,
) -> Result<TrialView> {
    session.run(notices, move |project, task| trials::start(project, &request, task)).await
}

#[tauri::command]
pub async fn advance_trials(session: Open<'_>, notices: Channel<Notice>) -> Result<Vec<TrialView>> {
    session.run(notices, |project, task| trials::advance(project, None, task)).await
}

#[tauri::command]
pub async fn preview_finish(
    session: Open<'_>,
    notices: Channel<Notice>,
    id: u32,
) -> Result<TrialEnding> {
    session.run(notices, move |project, task| trials::preview_finish(project, id, task)).await
}

#[tauri::command]
pub async fn finish_trial(
    session: Open<'_>,
    notices: Channel<Notice>,
    id: u32,
) -> Result<TrialView> {
    session.run(notices, move |project, task| trials::finish(project, id, task)).await
}

#[tauri::command]
pub async fn cancel_trial(
    session: Open<'_>,
    notices: Channel<Notice>,
    id: u32,
    cleanup: Cleanup,
) -> Result<TrialView> {
    session.run(notices, move |project, task| trials::cancel(project, id, cleanup, task)).await
}

#[tauri::command]
pub async fn trial_workflow(session: Open<'_>) -> Result<String> {
    session.with_project(trials::workflow::text).await
}

#[tauri::command]
pub async fn write_trial_workflow(session: Open<'_>, replace: bool) -> Result<PathBuf> {
    session.with_project(move |project| trials::workflow::write(project, replace)).await
}
