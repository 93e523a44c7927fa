//! Ties a fix that two logs show to the disables that it mends.

use unskip_catalog::Pattern;
use unskip_model::{Action, BeforeAndAfter, Branch, Decision, Target};

use super::LogChange;
use crate::{
    Project, Result, Task,
    actions::decide::decide,
    evidence,
    sources::{decisions::DecisionLog, history},
    views::results::Blame,
};

/// A decision on each disable of `target` whose tests are fixed, all of them. Gives the new ones.
pub fn record_fixes(
    project: &Project,
    changes: &[LogChange],
    target: &Target,
    branch: Option<&Branch>,
    task: &Task,
) -> Result<Vec<Decision>> {
    let branch = branch.unwrap_or(&project.branch);
    history::refresh_branch(project, branch, task)?;
    let (log, mut recorded) = (DecisionLog::load(project)?, Vec::new());
    let mut disables = history::disables(project, branch)?;
    disables.retain(|it| it.entry.target == *target);
    for (disable, evidence) in disables.iter().zip(evidence::of(project, &disables, &log)?) {
        let pattern = Pattern::new(&disable.entry.test, disable.entry.matching);
        let own = changes.iter().filter(|it| pattern.matches(&it.row.test.without_suite()));
        if own.clone().any(|change| change.row.blame != Blame::Fixed) {
            continue;
        }
        // The rarest failure is the hardest to rule out.
        let rarest =
            own.filter(|it| it.before.failed > 0).min_by(|a, b| a.before.cmp_rate(b.before));
        let Some(LogChange { before, after, at, .. }) = rarest else { continue };
        if evidence.last_failure.is_some_and(|failed| failed.at > *at) {
            let test = &disable.entry.test;
            task.warn(format!("{test} has failed since the later log, so no fix is recorded"));
            continue;
        }
        let shown = BeforeAndAfter {
            failures_before: before.failed,
            attempts_before: before.total,
            attempts_after: after.total,
        };
        if log.standing(disable).fix_shown.is_none_or(|(known, _)| known != shown) {
            recorded.extend(decide(project, &[disable.key()], &Action::FixShown(shown), "")?);
        }
    }
    Ok(recorded)
}
