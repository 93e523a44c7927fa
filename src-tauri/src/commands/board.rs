//! The queues, the evidence about one test, and decisions.

use serde::Serialize;
use tauri::{AppHandle, Manager};
use unskip_engine::{
    Project, Result,
    actions::decide::{self, Overruling},
    evidence::{self, ProofDetail},
    sources::{decisions::RunningTest, tickets},
    views::{
        board::{self, TestDetail},
        results::{self, DisableOffer, Grid, TestFilter, TestRow},
        running::{self, RunningStanding},
        watch::{self, WatchRow},
    },
};
use unskip_model::{Action, Branch, Decision, DecisionId, DisableKey, State, TestName, TicketKey};

use crate::{head_start::HeadStart, packed::PackedBoard, session::Open};

#[derive(Serialize)]
pub struct CurrentBoard {
    /// The database's, from just before the board was read.
    revision: i64,
    #[serde(flatten)]
    board: PackedBoard,
}

#[tauri::command]
pub async fn load_board(
    app: AppHandle,
    session: Open<'_>,
    branch: Option<Branch>,
) -> Result<CurrentBoard> {
    let revision = session.with_observer(Project::revision).await?;
    let board = session
        .with_project(move |project| {
            let early = app.state::<HeadStart>().take(project).filter(|_| branch.is_none());
            early.map_or_else(|| PackedBoard::of(board::load(project, branch.as_ref())?), Ok)
        })
        .await?;
    Ok(CurrentBoard { revision, board })
}

#[tauri::command]
pub async fn ailing_tests(session: Open<'_>) -> Result<Vec<TestRow>> {
    let states = vec![State::Regressed, State::Broken, State::Flaky];
    let filter = TestFilter { states, ..TestFilter::default() };
    session.with_project(move |project| results::tests(project, &filter)).await
}

#[tauri::command]
pub async fn watched_tests(session: Open<'_>, branch: Option<Branch>) -> Result<Vec<WatchRow>> {
    session.with_project(move |project| watch::rows(project, branch.as_ref())).await
}

#[tauri::command]
pub async fn search_ticket_keys(session: Open<'_>, text: String) -> Result<Vec<TicketKey>> {
    session.with_project(move |project| tickets::matching_keys(project, &text)).await
}

#[tauri::command]
pub async fn test_detail(
    session: Open<'_>,
    test: String,
    branch: Option<Branch>,
) -> Result<TestDetail> {
    session.with_project(move |project| board::detail(project, &test, branch.as_ref())).await
}

#[tauri::command]
pub async fn test_grid(session: Open<'_>, test: TestName) -> Result<Grid> {
    session.with_project(move |project| results::grid(project, &test)).await
}

#[tauri::command]
pub async fn explain_proof(
    session: Open<'_>,
    disables: Vec<DisableKey>,
) -> Result<Vec<ProofDetail>> {
    session
        .with_project(move |project| {
            evidence::explain(project, &board::disables_named(project, &disables)?)
        })
        .await
}

#[tauri::command]
pub async fn disable_offer(session: Open<'_>, test: TestName) -> Result<Option<DisableOffer>> {
    session.with_project(move |project| results::disable_offer(project, &test)).await
}

#[tauri::command]
pub async fn decide(
    session: Open<'_>,
    disables: Vec<DisableKey>,
    action: Action,
    reason: String,
) -> Result<Vec<Decision>> {
    session.with_project(move |project| decide::decide(project, &disables, &action, &reason)).await
}

#[tauri::command]
pub async fn decide_on_running(
    session: Open<'_>,
    tests: Vec<RunningTest>,
    action: Action,
    reason: String,
) -> Result<Vec<Decision>> {
    session
        .with_project(move |project| decide::decide_on_running(project, &tests, &action, &reason))
        .await
}

#[tauri::command]
pub async fn running_standings(
    session: Open<'_>,
    branch: Option<Branch>,
) -> Result<Vec<RunningStanding>> {
    session.with_project(move |project| running::running_standings(project, branch.as_ref())).await
}

#[tauri::command]
pub async fn undo_decisions(session: Open<'_>, ids: Vec<DecisionId>) -> Result<Vec<Decision>> {
    session.with_project(move |project| decide::undo(project, &ids, "")).await
}

#[tauri::command]
pub async fn overrule(session: Open<'_>, overruling: Overruling) -> Result<u32> {
    session.with_project(move |project| decide::overrule(project, &overruling)).await
}
