//! What a release ships without having tested it.

mod backport;
mod comparison;
mod view;

use std::{cmp::Reverse, collections::BTreeSet};

use itertools::Itertools;
use unskip_model::{Branch, Queue, State, Target, TestName, TicketKey, TicketStatus};
use unskip_store::Store;

pub use self::{
    backport::backport,
    view::{Lifted, MissingReenable, ReleaseReport, ReleaseRequest, ReleaseTarget, ReleaseTicket},
};
use super::{Totals, commands::CommandLine, group_by, own_tickets, privacy::TicketText};
use crate::{
    Project, Result, Task,
    project::{grouping::grouped, settings::Settings},
    sources::{history, tickets},
    views::{
        board::{self, Board, DisableRow},
        results::{self, TestRow},
    },
};

const FAILING: [State; 3] = [State::Regressed, State::Broken, State::Flaky];

/// Reads both refs as this clone has them. Neither needs to be followed.
pub fn release(project: &Project, request: &ReleaseRequest, task: &Task) -> Result<ReleaseReport> {
    let ReleaseRequest { release, against, with_jira_text } = request;
    let text = TicketText::load(project, *with_jira_text)?;
    let board = board_of(project, release, &text, task)?;
    let earlier = board_of(project, against, &text, task)?;
    earlier.problems.iter().for_each(|problem| task.warn(format!("on {against}, {problem}")));

    let (turned_off, turned_on) = comparison::compare(project, &board, &earlier)?;
    let mended = backport::missing_reenables(project, release, task)?;
    let backport = CommandLine::new(project, release, "backport --pr").finish();
    let (jobs, failing) = results::states_on(project, release, &FAILING)?;
    let running_targets = running_targets(&project.settings);

    let lifted = turned_on.iter().map(|it| &it.disable);
    let tickets =
        open_tickets(&project.store, &text, board.disables.iter().chain(lifted), &failing)?;
    Ok(ReleaseReport {
        against: against.clone(),
        development: project.branch.clone(),
        totals: Totals::of(&board.disables),
        targets: targets(&board.disables, &turned_off, &turned_on),
        backport: mended.iter().any(|it| it.can_backport).then_some(backport),
        nowhere: nowhere(&project.settings, &board.disables, &running_targets),
        not_running: results::not_running(project, release)?,
        holds_jira_text: *with_jira_text,
        turned_off,
        turned_on,
        mended,
        running_targets,
        jobs,
        failing,
        tickets,
        board,
    })
}

fn board_of(project: &Project, name: &Branch, text: &TicketText, task: &Task) -> Result<Board> {
    history::refresh_branch(project, name, task)?;
    let board = board::load_for(project, Some(name), text.audience)?;
    board.require_catalog()?;
    Ok(board)
}

/// The names in this clone that look like releases, newest first.
pub fn releases(project: &Project) -> Result<Vec<Branch>> {
    Ok(project.repo.tags_and_branches("release")?)
}

fn targets(rows: &[DisableRow], off: &[DisableRow], on: &[Lifted]) -> Vec<ReleaseTarget> {
    let on: Vec<_> = on.iter().filter(|it| !it.removed).map(|it| &it.disable).collect();
    let names: BTreeSet<_> = rows.iter().chain(on.iter().copied()).map(|it| &it.target).collect();
    let line = |target: &Target| ReleaseTarget {
        totals: Totals::of(rows.iter().filter(|row| row.target == *target)),
        turned_off: off.iter().filter(|row| row.target == *target).count(),
        turned_on: on.iter().filter(|row| row.target == *target).count(),
        target: target.clone(),
    };
    names.into_iter().map(line).sorted_by_key(|line| Reverse(line.totals.debt)).collect()
}

fn running_targets(settings: &Settings) -> Vec<Target> {
    if !settings.review.release_targets.is_empty() {
        return settings.review.release_targets.clone();
    }
    let sanitizers = &settings.rules.queues.sanitizer_targets;
    let targets = settings.lanes.iter().map(|rule| rule.target.clone()).sorted().dedup();
    targets
        .filter(|target| !settings.review.derived_targets.contains(target))
        .filter(|target| !sanitizers.iter().any(|it| *target == it.as_str()))
        .collect()
}

fn nowhere(settings: &Settings, rows: &[DisableRow], running: &[Target]) -> Vec<TestName> {
    let off = rows.iter().filter(|row| row.queue != Queue::Inert);
    let mut by_test = group_by(off, |row| row.test.clone());
    by_test.retain(|_, rows| {
        let is_off_on = |target| rows.iter().any(|row| covers(settings, &row.target, target));
        !running.is_empty() && running.iter().all(is_off_on)
    });
    by_test.into_keys().collect()
}

/// Whether a label turns a test off on the whole of a target, as `windows` does on `amd_windows`.
fn covers(settings: &Settings, label: &Target, target: &Target) -> bool {
    let served = settings.rules.proof.served_by.get(label.as_str());
    label == target || *label == "*" || served.is_some_and(|targets| targets.contains(target))
}

/// Those of these disables, and those that name a failing test. The one with the most tests first.
fn open_tickets<'a>(
    store: &Store,
    text: &TicketText,
    rows: impl Iterator<Item = &'a DisableRow>,
    failing: &[TestRow],
) -> Result<Vec<ReleaseTicket>> {
    let mut links = BTreeSet::<(TicketKey, TestName)>::new();
    for row in rows.filter(|row| row.queue != Queue::Inert) {
        links.extend(own_tickets(row).map(|cell| (cell.key.clone(), row.test.clone())));
    }
    let naming = tickets::tickets_naming(store, failing.iter().map(|row| row.test.case()))?;
    for row in failing {
        let keys = naming.get(row.test.case()).into_iter().flatten();
        links.extend(keys.map(|key| (key.clone(), row.test.clone())));
    }
    let ticket = |(key, tests): (TicketKey, _)| ReleaseTicket {
        status: text.book.status(&key),
        url: text.book.url(&key),
        summary: text.summary(&key),
        tests,
        key,
    };
    let all = grouped(links).into_iter().map(ticket);
    let open = all.filter(|it| matches!(it.status, TicketStatus::Open | TicketStatus::Unknown));
    Ok(open.sorted_by_key(|it| (it.status, Reverse(it.tests.len()))).collect())
}
