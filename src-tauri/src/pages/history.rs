//! Every stretch in which a test was off, and the versions of the catalog that did not parse.

use unskip_engine::{
    Result,
    sources::history::{self, Fault},
};
use unskip_model::{Branch, Stretch};

use crate::session::Open;

#[tauri::command]
pub async fn stretches(session: Open<'_>, branch: Branch) -> Result<Vec<Stretch>> {
    session.with_project(move |project| history::stretches(project, &branch)).await
}

#[tauri::command]
pub async fn unreadable_versions(session: Open<'_>, branch: Branch) -> Result<Vec<Fault>> {
    session.with_project(move |project| history::faults(project, &branch)).await
}
