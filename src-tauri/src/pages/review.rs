//! The overview, the weekly review, the policy and the release report.

use std::path::PathBuf;

use tauri::ipc::Channel;
use unskip_engine::{
    Notice, Result,
    actions::{
        publish::{self, IssueDraft, Published},
        review_workflow,
    },
    sources::change_set::ChangeSet,
    views::review::{
        self, Format, Overview, PolicyCheck, ReleaseReport, ReleaseRequest, Review, ReviewRequest,
    },
};
use unskip_model::{Branch, Stretch, Target, Time};

use crate::session::Open;

#[tauri::command]
pub async fn overview(session: Open<'_>, branch: Option<Branch>) -> Result<Overview> {
    session.with_project(move |project| review::overview(project, branch.as_ref())).await
}

#[tauri::command]
pub async fn off_at(
    session: Open<'_>,
    branch: Option<Branch>,
    at: Time,
    target: Option<Target>,
) -> Result<Vec<Stretch>> {
    session
        .with_project(move |project| review::off_at(project, branch.as_ref(), at, target.as_ref()))
        .await
}

#[tauri::command]
pub async fn weekly_review(session: Open<'_>, request: ReviewRequest) -> Result<Review> {
    session.with_project(move |project| review::weekly(project, &request)).await
}

#[tauri::command]
pub async fn render_review(
    session: Open<'_>,
    request: ReviewRequest,
    format: Format,
) -> Result<String> {
    session.with_project(move |project| review::weekly(project, &request)?.render(format)).await
}

#[tauri::command]
pub async fn preview_issue(session: Open<'_>, request: ReviewRequest) -> Result<IssueDraft> {
    session.with_project(move |project| publish::preview_issue(project, &request)).await
}

#[tauri::command]
pub async fn publish_review(
    session: Open<'_>,
    notices: Channel<Notice>,
    request: ReviewRequest,
) -> Result<Published> {
    session.run(notices, move |project, task| publish::publish(project, &request, task)).await
}

#[tauri::command]
pub async fn record_review(session: Open<'_>, branch: Option<Branch>) -> Result<()> {
    session.with_project(move |project| review::record(project, branch.as_ref())).await
}

#[tauri::command]
pub async fn check_policy(session: Open<'_>, branch: Option<Branch>) -> Result<PolicyCheck> {
    session.with_project(move |project| review::check(project, branch.as_ref())).await
}

#[tauri::command]
pub async fn releases(session: Open<'_>) -> Result<Vec<Branch>> {
    session.with_project(review::releases).await
}

#[tauri::command]
pub async fn release_report(
    session: Open<'_>,
    notices: Channel<Notice>,
    request: ReleaseRequest,
) -> Result<ReleaseReport> {
    session.run(notices, move |project, task| review::release(project, &request, task)).await
}

#[tauri::command]
pub async fn render_release(
    session: Open<'_>,
    notices: Channel<Notice>,
    request: ReleaseRequest,
    format: Format,
) -> Result<String> {
    session
        .run(notices, move |project, task| review::release(project, &request, task)?.render(format))
        .await
}

#[tauri::command]
pub async fn backport(
    session: Open<'_>,
    notices: Channel<Notice>,
    release: Branch,
) -> Result<ChangeSet> {
    session.run(notices, move |project, task| review::backport(project, &release, task)).await
}

#[tauri::command]
pub async fn review_workflow(session: Open<'_>) -> Result<String> {
    session.with_project(review_workflow::text).await
}

#[tauri::command]
pub async fn write_review_workflow(session: Open<'_>, replace: bool) -> Result<PathBuf> {
    session.with_project(move |project| review_workflow::write(project, replace)).await
}
