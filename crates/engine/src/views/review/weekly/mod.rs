//! What to do this week, ranked, and what has changed since the last review.

mod items;
mod steps;
mod topics;
mod view;

use unskip_model::Queue;

use self::{items::Items, topics::Sorter};
pub use self::{
    topics::Topic,
    view::{Grouping, Item, Review, ReviewRequest, Section, Step},
};
use super::{Period, group_by, overview::DebtHistory, privacy::TicketText};
use crate::{
    Project, Result,
    views::{board, results, watch},
};

pub fn weekly(project: &Project, request: &ReviewRequest) -> Result<Review> {
    let tickets = TicketText::load(project, request.with_jira_text)?;
    let board = board::load_for(project, request.branch.as_ref(), tickets.audience)?;
    board.require_catalog()?;
    let (branch, rows) = (&board.project.branch, board.disables.as_slice());
    let period = Period::of(project, branch, request.since)?;

    let sorter = Sorter::new(project, period)?;
    let mut by_topic = group_by(rows, |row| sorter.topic(row));
    let resting = by_topic.remove(&None).unwrap_or_default();
    let resting = resting.into_iter().map(|row| row.queue).filter(|it| *it != Queue::ByDesign);

    let items = Items { project, branch, board: rows, tickets: &tickets };
    let watched = watch::rows(project, Some(branch))?;
    let section = |topic: Topic| {
        let rows = by_topic.remove(&Some(topic)).unwrap_or_default();
        let items = match topic {
            Topic::Relapsed => items.of_relapses(&watched),
            _ => items.of_disables(topic, rows, request.group_by),
        };
        let (title, advice) = topic.wording();
        (!items.is_empty()).then_some(Section { topic, title, advice, items })
    };

    let debt = DebtHistory::load(project, branch, rows)?;
    Ok(Review {
        sections: Topic::RANKED.into_iter().filter_map(section).collect(),
        resting: group_by(resting, |it| *it).into_iter().map(|(q, all)| (q, all.len())).collect(),
        not_running: results::not_running(project, branch)?,
        came_in: debt.came_in(period.since),
        went_out: debt.went_out(period.since),
        overview: debt.overview(project, branch, rows),
        holds_jira_text: request.with_jira_text,
        period,
        board,
    })
}
