//! Making and undoing decisions.

use unskip_model::{Action, Decision, DecisionId, Disable, DisableKey, Time};
use unskip_triage::standing;

use super::DecisionLog;
use crate::{Error, Project, Result, board, tickets};

/// Records the same decision on each of these disables, all of which must be present.
pub fn decide(
    project: &Project,
    keys: &[DisableKey],
    action: &Action,
    reason: &str,
) -> Result<Vec<Decision>> {
    let action = checked(project, action, reason)?;
    let disables = board::disables_named(project, keys)?;
    let drafts =
        disables.iter().map(|disable| (disable.key(), time_in(project, disable), action.clone()));
    record(project, drafts, reason)
}

pub fn undo(project: &Project, ids: &[DecisionId], reason: &str) -> Result<Vec<Decision>> {
    let all = project.store.decisions()?;
    let named = |id: &DecisionId| {
        let decision = all.iter().find(|decision| decision.id == *id);
        decision.ok_or_else(|| Error::input(format!("there is no decision {id}")))
    };
    let undone = ids.iter().map(named).collect::<Result<Vec<_>>>()?;
    if undone.iter().any(|decision| matches!(decision.action, Action::Undo { .. })) {
        return Err(Error::input("an undo cannot be undone").with_hint("Make the decision again."));
    }
    let drafts = undone.into_iter().map(|decision| {
        let action = Action::Undo { decision: decision.id.clone() };
        (decision.disable.clone(), project.now().max(decision.at), action)
    });
    record(project, drafts, reason)
}

/// Undoes the newest decision in force on each of these disables, and returns what was undone.
pub fn undo_latest(project: &Project, keys: &[DisableKey], reason: &str) -> Result<Vec<Decision>> {
    let log = DecisionLog::load(project)?;
    let latest: Vec<Decision> = board::disables_named(project, keys)?
        .iter()
        .filter_map(|disable| standing::in_force(&log.on(disable)).pop().cloned())
        .collect();
    if latest.is_empty() {
        return Err(Error::refused("there is no decision to undo"));
    }
    let ids: Vec<_> = latest.iter().map(|decision| decision.id.clone()).collect();
    undo(project, &ids, reason)?;
    Ok(latest)
}

/// What was decided, as words that can follow the test's name.
pub fn describe(action: &Action) -> String {
    match action {
        Action::Keep => "kept off on purpose".to_owned(),
        Action::Snooze { until } => format!("snoozed until {}", until.date()),
        Action::Link { ticket } => format!("linked to {ticket}"),
        Action::Unlink { ticket } => format!("unlinked from {ticket}"),
        Action::Note => "noted".to_owned(),
        Action::Assign { owner } => format!("assigned to {owner}"),
        Action::Debt => "marked as debt".to_owned(),
        Action::CertainFailure => "known to have failed every time".to_owned(),
        Action::FixLanded => "recorded as having a fix".to_owned(),
        Action::Excuse { job } => format!("excused for its failure in {job}"),
        Action::Undo { .. } => "a decision undone".to_owned(),
    }
}

pub(super) fn checked(project: &Project, action: &Action, reason: &str) -> Result<Action> {
    match action {
        Action::Snooze { until } if *until <= project.now() => {
            Err(Error::input(format!("{} is not in the future", until.date())))
        }
        Action::Note if reason.trim().is_empty() => Err(Error::input("a note needs some text")),
        Action::Assign { owner } if owner.trim().is_empty() => Err(Error::input("name an owner")),
        Action::Assign { owner } => Ok(Action::Assign { owner: owner.trim().to_owned() }),
        Action::Link { ticket } => {
            Ok(Action::Link { ticket: tickets::parse_key(project, ticket)? })
        }
        Action::Unlink { ticket } => {
            Ok(Action::Unlink { ticket: tickets::parse_key(project, ticket)? })
        }
        Action::Undo { .. } => Err(Error::input("an undo names decisions, not disables")),
        _ => Ok(action.clone()),
    }
}

/// Now, unless this clock is behind the committer's: a decision must fall inside its stretch.
fn time_in(project: &Project, disable: &Disable) -> Time {
    project.now().max(disable.since.commit.at)
}

pub(super) fn record(
    project: &Project,
    drafts: impl Iterator<Item = (DisableKey, Time, Action)>,
    reason: &str,
) -> Result<Vec<Decision>> {
    let author = project.user();
    project.store.transaction(|| {
        // The count orders decisions that were made within one second.
        let decisions: Vec<_> = (project.store.decision_count()?..)
            .zip(drafts)
            .map(|(count, (disable, at, action))| Decision {
                id: format!("{count:08x}-{}", uuid::Uuid::new_v4().simple()).into(),
                at,
                author: author.clone(),
                disable,
                action,
                reason: reason.trim().to_owned(),
            })
            .collect();
        project.store.add_decisions(&decisions)?;
        Ok(decisions)
    })
}
