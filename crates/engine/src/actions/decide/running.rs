//! Decisions on tests that fail but are not turned off.

use unskip_model::{Action, Decision};

use super::disables;
use crate::{
    Error, Project, Result,
    sources::decisions::{DecisionLog, RunningTest},
};

/// Records the same decision on each of these tests.
pub fn decide_on_running(
    project: &Project,
    tests: &[RunningTest],
    action: &Action,
    reason: &str,
) -> Result<Vec<Decision>> {
    let action = disables::checked(project, action, reason)?;
    if !matches!(
        action,
        Action::Assign { .. } | Action::Link { .. } | Action::Unlink { .. } | Action::Note
    ) {
        return Err(Error::input("a running test takes only an owner, a ticket or a note"));
    }
    let log = DecisionLog::load(project)?;
    let drafts = tests.iter().map(RunningTest::key).map(|key| disables::Draft {
        at: project.now(),
        action: action.clone(),
        began: None,
        after: log.naming(&key).last().map(|last| last.order().0),
        disable: key,
    });
    disables::record(project, drafts, reason)
}
