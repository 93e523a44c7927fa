//! The weekly stale-disable review, and the release report.
//!
//! Each is gathered as data, which the window shows and `unskip_render` turns into documents. Documents
//! are made to be passed on, so they hold no private text unless that is asked for.

mod commands;
mod overview;
mod period;
mod policy;
mod privacy;
mod release;
mod weekly;

use unskip_model::Queue;

pub use self::{
    overview::{AgeBand, Movement, Overview, TargetTrend, Totals, Week, off_at, overview},
    period::{Period, record},
    policy::{Breach, PolicyCheck, check},
    release::{
        Lifted, MissingReenable, ReleaseReport, ReleaseRequest, ReleaseTarget, ReleaseTicket,
        backport, release, releases,
    },
    weekly::{Grouping, Item, Review, ReviewRequest, Section, Step, Summary, Topic, weekly},
};
use crate::{
    project::grouping::{by_frequency, group_by},
    views::board::{DisableRow, TicketCell},
};

/// What is off on purpose is no debt, nor is an entry that turns nothing off.
fn is_debt(row: &DisableRow) -> bool {
    !matches!(row.queue, Queue::ByDesign | Queue::Inert)
}

/// The tickets that track a disable, without those that are only shown beside it.
pub fn own_tickets(row: &DisableRow) -> impl Iterator<Item = &TicketCell> {
    row.tickets.iter().filter(|cell| cell.decides_queue())
}
