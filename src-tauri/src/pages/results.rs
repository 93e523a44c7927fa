//! What the stored jobs show.

use unskip_engine::{
    Result, Task,
    sources::{
        ci::{self, CiJob, JobFacts, TargetLanes},
        jobs,
    },
    views::results::{self, FailureGroup, PullResults, SetAsideRow, TestFilter, TestRow},
};
use unskip_model::{Job, Lane};

use crate::session::Open;

#[tauri::command]
pub async fn failure_groups(
    session: Open<'_>,
    days: Option<u32>,
    limit: usize,
) -> Result<Vec<FailureGroup>> {
    session.with_project(move |project| results::failure_groups(project, days, limit)).await
}

#[tauri::command]
pub async fn test_states(
    session: Open<'_>,
    filter: TestFilter,
    limit: usize,
) -> Result<Vec<TestRow>> {
    session.with_project(move |project| results::worst_tests(project, &filter, limit)).await
}

#[tauri::command]
pub async fn set_aside(session: Open<'_>, limit: u32) -> Result<Vec<SetAsideRow>> {
    session.with_project(move |project| results::set_aside(project, limit)).await
}

#[tauri::command]
pub async fn compare_pull_request(session: Open<'_>, number: u64) -> Result<PullResults> {
    session.with_project(move |project| results::compare_pull_request(project, number)).await
}

#[tauri::command]
pub async fn lane_coverage(session: Open<'_>) -> Result<Vec<TargetLanes>> {
    session.with_project(|project| ci::coverage(project, &Task::silent())).await
}

#[tauri::command]
pub async fn lane_of(
    session: Open<'_>,
    name: String,
    title: String,
    labels: Vec<String>,
) -> Result<Option<Lane>> {
    session
        .with_project(move |project| {
            ci::lane_of(project, JobFacts { name: &name, title: &title, labels: &labels })
        })
        .await
}

#[tauri::command]
pub async fn unmapped_jobs(session: Open<'_>) -> Result<Vec<Job>> {
    session.with_project(jobs::unmapped_jobs).await
}

#[tauri::command]
pub async fn ci_jobs(session: Open<'_>) -> Result<Vec<CiJob>> {
    session.with_project(ci::jobs).await
}
