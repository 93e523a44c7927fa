use std::path::PathBuf;
use tauri::State;
use unskip_engine::Result;
use crate::{launch::Launch, session::Session};
#[tauri::command]
pub async fn open_project(session: State<'_, Session>, launch: State<'_, Launch>, dir: PathBuf) -> Result<()> {
    session.open(launch.options_for(dir)).await
}
#[tauri::command]
pub async fn revision(session: State<'_, Session>) -> Result<i64> { session.revision().await }
#[tauri::command]
pub fn cancel(session: State<'_, Session>, task: u32) { session.cancel(task) }
