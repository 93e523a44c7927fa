//! Holds the debt to the team's policy.

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{Branch, DisableKey, Flag, Queue, TicketStatus, Time, wording};

use super::{by_frequency, is_debt, own_tickets};
use crate::{
    Project, Result,
    project::settings::Policy,
    sources::tickets::TicketBook,
    views::board::{self, DisableRow},
};

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export)]
pub struct PolicyCheck {
    /// By rule.
    pub breaches: Vec<Breach>,
    /// What could not be checked, each as a sentence.
    pub unknowns: Vec<String>,
    /// Any breach could be in one of these, so the check does not pass.
    pub unreadable_files: usize,
}

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, rename = "PolicyBreach")]
pub struct Breach {
    pub rule: PolicyRule,
    #[serde(flatten)]
    pub disable: DisableKey,
    pub file: String,
    pub line: u32,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[ts(export)]
pub enum PolicyRule {
    ClosedTicket,
    TicketRequired,
    MaxAge,
}

pub fn check(project: &Project, branch: Option<&Branch>) -> Result<PolicyCheck> {
    let board = board::load(project, branch)?;
    board.require_catalog()?;
    let policy = &project.settings.policy;
    let judge = Judge { policy, book: TicketBook::load(project)?, now: project.now() };
    let is_excused = |row: &DisableRow| policy.excuse_snoozed && row.queue == Queue::Snoozed;
    let rows: Vec<_> = board.disables.iter().filter(|it| is_debt(it) && !is_excused(it)).collect();

    let mut breaches: Vec<_> = rows.iter().flat_map(|row| judge.breaches(row)).collect();
    breaches.sort_by_key(|breach| breach.rule);
    let unreadable = board.problems.iter().map(|it| format!("a file was not checked: {it}"));
    let unknowns = unreadable.chain(judge.unread_tickets(&rows)).collect();
    Ok(PolicyCheck { breaches, unknowns, unreadable_files: board.problems.len() })
}

struct Judge<'a> {
    policy: &'a Policy,
    book: TicketBook,
    now: Time,
}

impl Judge<'_> {
    fn breaches(&self, row: &DisableRow) -> Vec<Breach> {
        let findings = [
            (PolicyRule::ClosedTicket, self.closed_ticket(row)),
            (PolicyRule::TicketRequired, self.no_ticket(row)),
            (PolicyRule::MaxAge, self.too_old(row)),
        ];
        let breach = |(rule, message): (_, Option<_>)| {
            let message = message?;
            Some(Breach {
                rule,
                disable: row.key(),
                file: row.file.clone(),
                line: row.line,
                message,
            })
        };
        findings.into_iter().filter_map(breach).collect()
    }

    fn closed_ticket(&self, row: &DisableRow) -> Option<String> {
        let tickets: Vec<_> = own_tickets(row).collect();
        let all_done = !tickets.is_empty()
            && tickets
                .iter()
                .all(|it| matches!(it.status, TicketStatus::Fixed | TicketStatus::Closed));
        let closed_at = tickets.iter().filter_map(|it| self.book.status_changed_at(&it.key)).max();
        let is_due = closed_at.is_none_or(|at| self.is_past_grace(self.now.days_since(at).max(0)));
        (self.policy.forbid_closed_ticket && all_done && is_due).then(|| {
            format!(
                "still off after the closing of {}",
                wording::list(tickets.iter().map(|it| &it.key))
            )
        })
    }

    fn no_ticket(&self, row: &DisableRow) -> Option<String> {
        let is_due = row.flags.contains(&Flag::NoTicket) && self.is_past_grace(row.age_days);
        (self.policy.require_ticket && is_due).then(|| "no ticket tracks it".to_owned())
    }

    fn too_old(&self, row: &DisableRow) -> Option<String> {
        let limit = i64::from(self.policy.max_age_days);
        (limit > 0 && row.age_days > limit).then(|| {
            format!("off for {}, and the limit is {limit}", wording::count(row.age_days, "day"))
        })
    }

    fn is_past_grace(&self, days: i64) -> bool {
        days >= i64::from(self.policy.grace_days)
    }

    fn unread_tickets(&self, rows: &[&DisableRow]) -> Option<String> {
        let tickets = rows.iter().flat_map(|row| own_tickets(row));
        let unread = tickets.filter(|it| it.status == TicketStatus::Unknown).map(|it| &it.key);
        let unread = by_frequency(unread).len();
        (self.policy.forbid_closed_ticket && unread > 0).then(|| {
            format!("{} may be closed: the status is unknown", wording::count(unread, "ticket"))
        })
    }
}
