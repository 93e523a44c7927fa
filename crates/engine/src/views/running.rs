//! The owners, tickets and notes of tests that fail but are not turned off.

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{Branch, Decision, DisableKey, Target, TestName, TicketSource};
use unskip_triage::standing::{self, Standing};

use crate::{
    Project, Result,
    project::ticket_keys,
    sources::{decisions::DecisionLog, tickets::TicketBook},
    views::board::{Owner, OwnerSource, TicketCell},
};

/// What the decisions on one running test add up to.
#[derive(Debug, Clone, Serialize, TS)]
#[ts(export)]
pub struct RunningStanding {
    pub test: TestName,
    pub target: Target,
    pub owner: Option<Owner>,
    pub tickets: Vec<TicketCell>,
    pub note: Option<String>,
    /// Those in force, which `undo` can name.
    pub decisions: Vec<Decision>,
}

/// Each running test of `branch`, or of the catalog's own, on which something was decided.
pub fn running_standings(
    project: &Project,
    branch: Option<&Branch>,
) -> Result<Vec<RunningStanding>> {
    let branch = branch.unwrap_or(&project.branch);
    let (log, book) = (DecisionLog::load(project)?, TicketBook::load(project)?);
    let linker = ticket_keys::linker(project);
    let add_up = |(key, decisions): (&DisableKey, Vec<&Decision>)| {
        let Standing { owner, linked, last_note, .. } = Standing::of(&decisions);
        let links = linked.into_iter().map(|key| linker.link(key, TicketSource::Manual));
        let tickets = links.map(|link| TicketCell::of(book.refine(link), &book));
        RunningStanding {
            test: key.test.clone(),
            target: key.target.clone(),
            owner: owner.map(|name| Owner { name, source: OwnerSource::Decision }),
            tickets: tickets.collect(),
            note: last_note,
            decisions: standing::in_force(&decisions).into_iter().cloned().collect(),
        }
    };
    Ok(log.on_running().filter(|(key, _)| key.branch == *branch).map(add_up).collect())
}
