//! Every stretch in which a test was off.

use unskip_engine::{Result, history};
use unskip_model::{Branch, Stretch};

use crate::session::Open;

#[tauri::command]
pub async fn stretches(session: Open<'_>, branch: Branch) -> Result<Vec<Stretch>> {
    session.with_project(move |project| history::stretches(project, &branch)).await
}
