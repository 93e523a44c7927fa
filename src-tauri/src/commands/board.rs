//! The queues, the evidence about one test, and decisions.

use serde::Serialize;
use ts_rs::TS;
use unskip_engine::{
    Project, Result,
    actions::decide::{self, Overruling},
    evidence::{self, ProofDetail},
    sources::{decisions::RunningTest, tickets},
    views::{
        board::{self, Regression, SourceExcerpt, TestDetail},
        results::{self, DisableOffer, Grid},
        running::{self, RunningRow},
        watch::{self, WatchRow},
    },
};
use unskip_model::{Action, Branch, Decision, DecisionId, DisableKey, TestName, TicketKey};

use crate::{command::commands, packed::PackedBoard, session::Session};

#[derive(Serialize, TS)]
pub struct CurrentBoard {
    /// The database's, from just before the board was read.
    revision: i64,
    #[serde(flatten)]
    board: PackedBoard,
}

commands!(
    fn load_board(session: &Session, branch: Option<Branch>) -> Result<CurrentBoard> {
        let (revision, project) = (session.revision()?, session.project()?);
        let board = match session.preload.take(&project).filter(|_| branch.is_none()) {
            Some(early) => early,
            None => PackedBoard::of(board::load(&project, branch.as_ref())?)?,
        };
        Ok(CurrentBoard { revision, board })
    }

    fn running_rows(project: &Project, branch: Option<Branch>) -> Result<Vec<RunningRow>> {
        running::rows(project, branch.as_ref())
    }

    fn watched_tests(project: &Project, branch: Option<Branch>) -> Result<Vec<WatchRow>> {
        watch::rows(project, branch.as_ref())
    }

    fn search_ticket_keys(project: &Project, text: String) -> Result<Vec<TicketKey>> {
        tickets::matching_keys(project, &text)
    }

    fn test_detail(project: &Project, test: String, branch: Option<Branch>) -> Result<TestDetail> {
        board::detail(project, &test, branch.as_ref())
    }

    fn test_grid(project: &Project, test: TestName, branch: Option<Branch>) -> Result<Grid> {
        results::grid_on(project, branch.as_ref().unwrap_or(project.branch()), &test)
    }

    fn test_source(
        project: &Project,
        test: TestName,
        branch: Option<Branch>,
    ) -> Result<Option<SourceExcerpt>> {
        board::source(project, branch.as_ref().unwrap_or(project.branch()), &test)
    }

    fn test_regressions(
        project: &Project,
        test: TestName,
        branch: Option<Branch>,
    ) -> Result<Vec<Regression>> {
        let branch = branch.as_ref().unwrap_or(project.branch());
        board::regressions(project, &results::lane_states_on(project, branch, &test)?)
    }

    fn explain_proof(project: &Project, disables: Vec<DisableKey>) -> Result<Vec<ProofDetail>> {
        evidence::explain(project, &board::disables_named(project, &disables)?)
    }

    fn disable_offer(
        project: &Project,
        test: TestName,
        branch: Option<Branch>,
    ) -> Result<Option<DisableOffer>> {
        results::disable_offer(project, branch.as_ref().unwrap_or(project.branch()), &test)
    }

    fn decide(
        project: &Project,
        disables: Vec<DisableKey>,
        action: Action,
        reason: String,
    ) -> Result<Vec<Decision>> {
        decide::decide(project, &disables, &action, &reason)
    }

    /// The disables of the same tests on other followed branches.
    fn same_disables_on(
        project: &Project,
        disables: Vec<DisableKey>,
        branches: Vec<Branch>,
    ) -> Result<Vec<DisableKey>> {
        decide::same_on(project, &disables, &branches)
    }

    fn decide_on_running(
        project: &Project,
        tests: Vec<RunningTest>,
        action: Action,
        reason: String,
    ) -> Result<Vec<Decision>> {
        decide::decide_on_running(project, &tests, &action, &reason)
    }

    fn undo_decisions(project: &Project, ids: Vec<DecisionId>) -> Result<Vec<Decision>> {
        decide::undo(project, &ids, "")
    }

    fn overrule(project: &Project, overruling: Overruling) -> Result<u32> {
        decide::overrule(project, &overruling)
    }
);
