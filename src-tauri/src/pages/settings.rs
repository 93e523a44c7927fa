//! The settings as forms, and signing in.

use std::ops::Range;

use tauri::ipc::Channel;
use unskip_engine::{
    Notice, Result,
    actions::sign_in::{self, Connection, Form},
    project::settings::{self, LaneRule, Rules, Settings, SettingsForm},
    sources::ci::{self, LanePreview},
    views::results::simulation::{self, Score},
};

use crate::{session::Open, typed::Typed};

#[tauri::command]
pub async fn settings_form(session: Open<'_>) -> Result<SettingsForm> {
    session.with_project(settings::form).await
}

#[tauri::command]
pub async fn save_settings(session: Open<'_>, settings: Typed<Settings>) -> Result<()> {
    session.with_project(move |project| settings::save(project, &settings.0)).await?;
    // Only a project that is opened again has the new lane rules.
    session.with_project(ci::remap).await
}

#[tauri::command]
pub async fn preview_lanes(session: Open<'_>, rules: Vec<LaneRule>) -> Result<Vec<LanePreview>> {
    session.with_project(move |project| ci::preview_lanes(project, &rules)).await
}

#[tauri::command]
pub async fn simulate(
    session: Open<'_>,
    notices: Channel<Notice>,
    rules: Typed<Rules>,
    seeds: Range<u64>,
    retry: bool,
) -> Result<Vec<Score>> {
    session
        .run_without_project(notices, move |_, task| {
            let (first, total) = (seeds.start, seeds.end.checked_sub(seeds.start));
            let seeds = seeds
                .take_while(|_| task.check().is_ok())
                .inspect(|seed| task.progress("Scoring the rules", seed - first, total));
            let scores = simulation::simulate(&rules.0.states, seeds, retry);
            task.check().map(|()| scores)
        })
        .await
}

#[tauri::command]
pub async fn services(session: Open<'_>) -> Result<Vec<String>> {
    session.with_project(|project| Ok(sign_in::services(project))).await
}

#[tauri::command]
pub async fn check_connection(
    session: Open<'_>,
    notices: Channel<Notice>,
    service: String,
) -> Result<Connection> {
    session.run(notices, move |project, task| sign_in::check(project, &service, task)).await
}

#[tauri::command]
pub async fn log_in(session: Open<'_>, notices: Channel<Notice>, form: Form) -> Result<Connection> {
    session.run(notices, move |project, task| sign_in::log_in(project, &form, task)).await
}

#[tauri::command]
pub async fn log_out(session: Open<'_>, service: String) -> Result<bool> {
    session.with_project(move |project| sign_in::log_out(project, &service)).await
}
