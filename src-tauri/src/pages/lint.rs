//! Faults in the work tree's catalog.

use unskip_engine::{
    Result,
    actions::lint::{self, LintOptions, LintReport, Safety},
};

use crate::session::Open;

#[tauri::command]
pub async fn lint_catalog(
    session: Open<'_>,
    since: Option<String>,
    fix: Option<Safety>,
) -> Result<LintReport> {
    session.with_project(move |project| lint::lint(project, &LintOptions { since, fix })).await
}
