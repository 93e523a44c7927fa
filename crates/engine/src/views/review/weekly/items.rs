//! Gathers disables into decisions.

use std::{cmp::Reverse, collections::HashMap};

use itertools::Itertools;
use unskip_model::{Branch, CommitId, DisableKey, Flag, Queue, TestName, TicketKey, wording};

use super::{Grouping, Item, Topic};
use crate::{
    Project,
    views::{
        board::DisableRow,
        review::{by_frequency, group_by, own_tickets, privacy::TicketText},
        watch::WatchRow,
    },
};

pub(super) struct Items<'a> {
    pub project: &'a Project,
    pub branch: &'a Branch,
    pub board: &'a [DisableRow],
    pub tickets: &'a TicketText,
}

/// What the disables of one decision have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Ticket(TicketKey),
    /// With its subject.
    Commit(CommitId, String),
    Owner(String),
}

impl Items<'_> {
    /// The largest first, but for the topic that is about age.
    pub fn of_disables(&self, topic: Topic, rows: Vec<&DisableRow>, by: Grouping) -> Vec<Item> {
        let origins = origins(&rows, by);
        let group = |row: &&DisableRow| {
            Group::shared(row, by).unwrap_or_else(|| {
                let origin = origins.get(&row.test).map_or(&row.since, |first| &first.since);
                Group::Commit(origin.commit.clone(), origin.subject.clone())
            })
        };
        let groups = group_by(rows, group).into_iter();
        let groups =
            groups.flat_map(|(it, rows)| self.split(rows).map(move |rows| (it.clone(), rows)));
        let groups = groups.sorted_by_key(|(_, rows)| {
            let age = rows.iter().map(|row| row.age_days).max();
            Reverse((age.filter(|_| topic == Topic::Oldest), rows.len(), age))
        });
        groups.map(|(group, rows)| self.item(topic, group, rows)).collect()
    }

    /// One decision for each re-enabling commit and state, the most pressing first.
    pub fn of_relapses(&self, watched: &[WatchRow]) -> Vec<Item> {
        let raised = watched.iter().filter(|row| row.verdict.state.is_raised());
        let groups = group_by(raised, |row| (row.verdict.state, row.reenabled.id.clone()));
        let item = |rows: Vec<&WatchRow>| {
            let commit = &rows[0].reenabled;
            Item {
                title: commit.subject.clone(),
                commit: Some(commit.id.clone()),
                age: format!("re-enabled on {}", commit.at.date()),
                why: explain(rows.iter().map(|row| (&*row.disable.test, &*row.verdict.why))),
                authors: vec![commit.author.clone()],
                steps: self.relapse_steps(&rows),
                ..Item::about(rows.iter().map(|row| row.disable.clone()).collect())
            }
        };
        groups.into_values().map(item).collect()
    }

    fn split<'r>(
        &self,
        rows: Vec<&'r DisableRow>,
    ) -> impl Iterator<Item = Vec<&'r DisableRow>> + use<'r> {
        let is_large = rows.len() > self.project.settings.review.split_above as usize;
        group_by(rows, |row| is_large.then(|| row.target.clone())).into_values()
    }

    fn item(&self, topic: Topic, group: Group, mut rows: Vec<&DisableRow>) -> Item {
        rows.sort_by_key(|row| Reverse(row.age_days));
        let oldest = rows[0];
        let at_least = if oldest.since.at_least { "at least " } else { "" };
        let are_alike = rows.iter().all(|row| row.age_days == oldest.age_days);
        let which = if are_alike { "" } else { "the oldest " };
        let reasons = rows.iter().map(|row| &row.reason).filter(|reason| !reason.is_empty());
        let owners = rows.iter().filter_map(|row| Some(&row.owner.as_ref()?.name));
        let whys = rows.iter().filter(|row| is_news(row)).map(|row| (&*row.test, &*row.why));
        let (steps, alternatives) = self.steps(topic, &rows);
        let item = Item {
            age: format!("{which}off for {at_least}{}", wording::age(oldest.age_days)),
            reasons: by_frequency(reasons.cloned()),
            why: explain(whys),
            owners: by_frequency(owners.cloned()),
            authors: by_frequency(rows.iter().map(|row| row.since.author.clone())),
            steps,
            alternatives,
            ..Item::about(rows.iter().map(|row| row.key()).collect())
        };
        match group {
            Group::Ticket(key) => Item {
                title: key.to_string(),
                ticket: own_tickets(oldest).next().cloned(),
                ticket_summary: self.tickets.summary(&key),
                ..item
            },
            Group::Commit(id, title) => Item { title, commit: Some(id), ..item },
            Group::Owner(title) => Item { title, ..item },
        }
    }
}

impl Group {
    fn shared(row: &DisableRow, by: Grouping) -> Option<Self> {
        match by {
            Grouping::Ticket => own_tickets(row).next().map(|it| Self::Ticket(it.key.clone())),
            Grouping::Owner => row.owner.as_ref().map(|owner| Self::Owner(owner.name.clone())),
            Grouping::Commit => None,
        }
    }
}

/// The oldest of each test's disables that share no ticket or owner. A test that was turned off on one
/// target after another is one decision, unless grouping by commit was asked for.
fn origins<'r>(rows: &[&'r DisableRow], by: Grouping) -> HashMap<&'r TestName, &'r DisableRow> {
    let loose =
        rows.iter().filter(|row| by != Grouping::Commit && Group::shared(row, by).is_none());
    loose.sorted_by_key(|row| row.age_days).map(|&row| (&row.test, row)).collect()
}

impl Item {
    fn about(disables: Vec<DisableKey>) -> Self {
        Self {
            tests: disables.iter().map(|key| &key.test).sorted().dedup().cloned().collect(),
            targets: by_frequency(disables.iter().map(|key| key.target.clone())),
            disables,
            ..Self::default()
        }
    }
}

/// The other queues' sentences only repeat the age and the ticket.
fn is_news(row: &DisableRow) -> bool {
    !matches!(row.queue, Queue::NoTicket | Queue::Stale | Queue::Waiting)
        || row.proof.jobs > 0
        || row.flags.contains(&Flag::Overdue)
}

/// The first sentence, with its test's name if the others differ.
fn explain<'a>(mut whys: impl Iterator<Item = (&'a str, &'a str)>) -> Option<String> {
    let (test, first) = whys.next()?;
    Some(if whys.all(|(_, why)| why == first) { first.into() } else { format!("{test}: {first}") })
}
