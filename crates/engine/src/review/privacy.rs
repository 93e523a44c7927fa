//! What a document may tell of tickets. The tracker is private, and documents get passed on.

use unskip_model::TicketKey;

use super::own_tickets;
use crate::{
    Project, Result,
    board::{DisableRow, OwnerSource},
    tickets::TicketBook,
};

pub(super) struct TicketText {
    pub book: TicketBook,
    allowed: bool,
}

impl TicketText {
    pub fn load(project: &Project, allowed: bool) -> Result<Self> {
        Ok(Self { book: TicketBook::load(project)?, allowed })
    }

    /// A GitHub issue's title is held back too, since its repository may be a private one.
    pub fn summary(&self, key: &TicketKey) -> Option<String> {
        self.book.summary(key).filter(|_| self.allowed).map(str::to_owned)
    }

    /// In place of an assignee's name, says where to look it up.
    pub fn redact(&self, rows: &mut [DisableRow]) {
        if self.allowed {
            return;
        }
        for row in rows {
            let assigned = own_tickets(row).find(|cell| self.book.assignee(&cell.key).is_some());
            let ticket = assigned.map_or_else(|| "its ticket".into(), |cell| cell.key.clone());
            if let Some(owner) = row.owner.as_mut().filter(|it| it.source == OwnerSource::Ticket) {
                owner.name = format!("the assignee of {ticket}");
            }
        }
    }
}
