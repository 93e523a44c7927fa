//! Puts tests together by why they are off, and keeps the groups few enough for one meeting.

use std::collections::BTreeSet;

use unskip_model::{
    Queue, TicketRole,
    meeting::{Cause, CauseKind},
    wording::some_of,
};

use super::cases::{Case, Facts};
use crate::{
    project::grouping::{by_frequency, group_by},
    sources::tickets,
    views::board::DisableRow,
};

const TITLE_CHARS: usize = 120;

pub(super) struct Group<'a> {
    pub cause: Cause,
    pub cases: Vec<&'a Case>,
}

/// A commit that turned off more than `split_above` is no one cause, so it is split by test group.
pub(super) fn group<'a>(cases: Vec<&'a Case>, split_above: usize) -> Vec<Group<'a>> {
    let (off, running): (Vec<_>, Vec<_>) = cases.into_iter().partition(|it| it.row().is_some());
    let mut groups = Vec::new();
    for (cause, cases) in group_by(off, |case| case.row().map(|row| cause_of(case, row))) {
        let Some(cause) = cause else { continue };
        if cause.kind != CauseKind::Commit || cases.len() <= split_above {
            groups.push(Group { cause, cases });
            continue;
        }
        groups.extend(group_by(cases, |case| area(case)).into_iter().map(|(area, cases)| Group {
            cause: Cause { title: format!("{}: {area} tests", cause.title), ..cause },
            cases,
        }));
    }
    groups.extend(group_by(running, |&case| failure(case)).into_values().map(failing_alike));
    groups
}

/// Keeps the first groups whole, and pools the others by test group, so that `room` holds them all.
pub(super) fn fit(mut ranked: Vec<Group<'_>>, room: usize) -> Vec<Group<'_>> {
    if ranked.len() <= room {
        return ranked;
    }
    let areas = Vec::from_iter(ranked.iter().map(Group::area));
    let fits = |kept: &usize| kept + BTreeSet::from_iter(&areas[*kept..]).len() <= room;
    let by_area = (room / 2..room).rev().find(fits);
    let rest = ranked.split_off(by_area.unwrap_or(room - 1));
    for (area, mut small) in group_by(rest, |group| by_area.map(|_| group.area())) {
        if small.len() == 1 {
            ranked.append(&mut small);
            continue;
        }
        let title = area.map_or("Other tests".to_owned(), |area| format!("Other {area} tests"));
        let cases = small.into_iter().flat_map(|group| group.cases).collect();
        ranked.push(Group { cause: Cause { kind: CauseKind::Mixed, title }, cases });
    }
    ranked
}

impl Group<'_> {
    fn area(&self) -> String {
        by_frequency(self.cases.iter().map(|case| area(case))).swap_remove(0)
    }
}

fn area(case: &Case) -> String {
    let Some(row) = case.row() else { return "failing".to_owned() };
    let file = row.file.rsplit('/').next().unwrap_or(&row.file);
    row.group.as_deref().unwrap_or(file).to_owned()
}

fn cause_of(case: &Case, row: &DisableRow) -> Cause {
    let of_queue = match row.queue {
        Queue::Ready => Some("Ready to re-enable"),
        Queue::Inert => Some("Entries that turn nothing off"),
        Queue::TimeBudget => Some("Said to pass, but too slow"),
        Queue::ByDesign if row.guessed => Some("Probably off on purpose"),
        _ => None,
    };
    let (kind, title) = (of_queue.map(|title| (CauseKind::Queue, title.to_owned())))
        .or_else(|| Some((CauseKind::Ticket, case.own_tickets().next()?.key.to_string())))
        .or_else(|| Some((CauseKind::Reason, reason(row)?)))
        .unwrap_or_else(|| {
            (CauseKind::Commit, format!("No reason given in {}", row.since.commit.short()))
        });
    Cause { kind, title }
}

/// On one line, and without placeholders, which would pass for a ticket in a title.
fn reason(row: &DisableRow) -> Option<String> {
    let is_placeholder = |word: &&str| {
        let word = word.trim_matches(|letter: char| !letter.is_alphanumeric());
        let mut placeholders = row.tickets.iter().filter(|it| it.role == TicketRole::Placeholder);
        placeholders.any(|it| it.key.eq_ignore_ascii_case(word))
    };
    let words = row.reason.split_whitespace().filter(|word| !is_placeholder(word));
    let words = Vec::from_iter(words.skip_while(|word| !word.contains(char::is_alphanumeric)));
    (!words.is_empty()).then(|| tickets::cut(&words.join(" "), TITLE_CHARS))
}

/// Running tests go together by their ticket, or else by how they fail.
fn failure(case: &Case) -> &str {
    let signature = match &case.facts {
        Facts::Running { signature, .. } => signature.as_deref(),
        Facts::Off(_) => None,
    };
    case.own_tickets().next().map(|it| it.key.as_str()).or(signature).unwrap_or(&case.subject.test)
}

/// Named after its tests, since what a test printed is not shared with the team.
fn failing_alike(cases: Vec<&Case>) -> Group<'_> {
    let tests = BTreeSet::from_iter(cases.iter().map(|case| &case.subject.test));
    let cause = match cases[0].own_tickets().next() {
        Some(ticket) => Cause { kind: CauseKind::Ticket, title: ticket.key.to_string() },
        None => Cause { kind: CauseKind::Failure, title: some_of(&tests, 1, tests.len()) },
    };
    Group { cause, cases }
}
