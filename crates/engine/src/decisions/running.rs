//! Owners, tickets and notes for tests that fail but are not turned off. They last until undone.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{Action, Branch, Decision, DisableKey, Target, TestName, TicketSource};
use unskip_triage::standing::{self, Standing};

use super::{DecisionLog, decide};
use crate::{
    Error, Project, Result,
    board::{Owner, OwnerSource, TicketCell},
    tickets::{self, TicketBook},
};

/// It takes the catalog's place in a decision's key, so these are stored and shared like any other.
const NO_CATALOG: &str = "running";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct RunningTest {
    pub branch: Branch,
    pub test: TestName,
    pub target: Target,
}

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

impl RunningTest {
    fn key(&self) -> DisableKey {
        let Self { branch, test, target } = self.clone();
        DisableKey { branch, catalog: NO_CATALOG.into(), test, target }
    }
}

pub(crate) fn is_running(key: &DisableKey) -> bool {
    key.catalog.as_str() == NO_CATALOG
}

/// Records the same decision on each of these tests.
pub fn decide_on_running(
    project: &Project,
    tests: &[RunningTest],
    action: &Action,
    reason: &str,
) -> Result<Vec<Decision>> {
    let action = decide::checked(project, action, reason)?;
    if !matches!(
        action,
        Action::Assign { .. } | Action::Link { .. } | Action::Unlink { .. } | Action::Note
    ) {
        return Err(Error::input("a running test takes only an owner, a ticket or a note"));
    }
    let log = DecisionLog::load(project)?;
    let drafts = tests.iter().map(RunningTest::key).map(|key| decide::Draft {
        at: project.now(),
        action: action.clone(),
        began: None,
        after: log.naming(&key).last().map(|last| last.order().0),
        disable: key,
    });
    decide::record(project, drafts, reason)
}

/// Each running test of `branch`, or of the catalog's own, on which something was decided.
pub fn running_standings(
    project: &Project,
    branch: Option<&Branch>,
) -> Result<Vec<RunningStanding>> {
    let branch = branch.unwrap_or(&project.branch);
    let (log, book) = (DecisionLog::load(project)?, TicketBook::load(project)?);
    let linker = tickets::linker(project);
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
