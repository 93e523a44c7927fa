//! What to do this week, ranked, and what has changed since the last review.

mod items;
mod share;
mod steps;
mod summary;
mod view;

use regex::RegexBuilder;
use unskip_model::Queue;
pub use unskip_triage::topics::Topic;
use unskip_triage::topics::{Debt, Sorter};

use self::{items::Items, share::Share};
pub use self::{
    summary::Summary,
    view::{Grouping, Item, Review, ReviewRequest, Section, Step},
};
use super::{Period, group_by, overview::DebtHistory, privacy::TicketText};
use crate::{
    Error, Project, Result,
    views::{
        board::{self, DisableRow},
        results, watch,
    },
};

pub fn weekly(project: &Project, request: &ReviewRequest) -> Result<Review> {
    let tickets = TicketText::load(project, request.with_jira_text)?;
    let mut board = board::load_for(project, request.branch.as_ref(), tickets.audience)?;
    // It then says what is not read.
    if board.unread_lists.is_empty() {
        board.require_catalog()?;
    }
    let (branch, rows) = (&board.project.branch, board.disables.as_slice());
    let period = Period::of(project, branch, request.since)?;

    let sorter = sorter(project, period)?;
    let share =
        request.owner.as_deref().map(|name| Share::of(project, branch, name)).transpose()?;
    let is_wanted = |row: &DisableRow| share.as_ref().is_none_or(|share| share.has(row));
    let mut by_topic =
        group_by(rows.iter().filter(|row| is_wanted(row)), |row| sorter.topic(&debt(row)));
    let resting = by_topic.remove(&None).unwrap_or_default();
    let resting = resting.into_iter().map(|row| row.queue).filter(|it| *it != Queue::ByDesign);

    let items = Items { project, branch, board: rows, tickets: &tickets };
    let mut watched = watch::rows(project, Some(branch))?;
    let mut not_running = results::not_running(project, branch)?;
    if let Some(share) = &share {
        watched.retain(|row| share.has_relapse(row));
        share.narrow(&mut not_running);
    }
    let section = |topic: Topic| {
        let rows = by_topic.remove(&Some(topic)).unwrap_or_default();
        let items = match topic {
            Topic::Relapsed => items.of_relapses(&watched),
            _ => items.of_disables(topic, rows, request.group_by),
        };
        let (title, advice) = topic.wording();
        (!items.is_empty()).then_some(Section { topic, title, advice, items })
    };

    let history = DebtHistory::load(project, branch, rows)?;
    let sections = Topic::ALL.iter().copied().filter_map(section).collect();
    let resting = group_by(resting, |it| *it).into_iter().map(|(q, all)| (q, all.len())).collect();
    let overview = history.overview(&project.settings, branch, rows);
    board.disables.retain(is_wanted);
    Ok(Review {
        summary: Summary::of(&board.disables),
        sections,
        resting,
        not_running,
        came_in: history.came_in(period.since),
        went_out: history.went_out(period.since),
        overview,
        holds_jira_text: request.with_jira_text,
        period,
        board,
    })
}

fn sorter(project: &Project, period: Period) -> Result<Sorter> {
    let (settings, now) = (&project.settings.review, project.now());
    let words = RegexBuilder::new(&settings.temporary_words).case_insensitive(true).build();
    Ok(Sorter {
        temporary_words: words.map_err(|error| {
            Error::input(format!("the pattern `review.temporary_words` is wrong: {error}"))
        })?,
        temporary_days: settings.temporary_days.into(),
        new_days: now.days_since(period.since).max(settings.new_days.into()),
        now,
    })
}

fn debt(row: &DisableRow) -> Debt<'_> {
    let &DisableRow { queue, ref flags, age_days, snoozed_until, .. } = row;
    Debt { queue, flags, age_days, snoozed_until, words: [&row.reason, &row.since.subject] }
}
