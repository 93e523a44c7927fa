//! `unskip reason`.

use clap::{ArgGroup, Args};
use unskip_engine::{Result, sources::change_set::EditAction};

use super::deliver::{Delivery, Selection};
use crate::{commands::Answer, session::Session};

/// Change what the catalog says about disabled tests
#[derive(Args)]
#[command(override_usage = "unskip reason <TEST>... --target <T>... [OPTIONS]")]
#[command(group(ArgGroup::new("change").args(["set", "add_ticket", "unsupported"]).required(true).multiple(true)))]
pub struct Reason {
    #[command(flatten)]
    selection: Selection,
    /// Replace the reason
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    set: Option<String>,
    /// Write a ticket into the entry
    #[arg(long, value_name = "TICKET")]
    add_ticket: Option<String>,
    /// Move the entry to `unsupported:`
    #[arg(long)]
    unsupported: bool,
    #[command(flatten)]
    delivery: Delivery,
}

impl Reason {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let rewording = match self.unsupported {
            true => Some(EditAction::MarkUnsupported { reason: self.set }),
            false => self.set.map(|reason| EditAction::SetReason { reason }),
        };
        let ticket = self.add_ticket.map(|ticket| EditAction::AddTicket { ticket: ticket.into() });
        let actions = rewording.into_iter().chain(ticket);
        let changes = actions.map(|action| self.selection.changes(&action));
        let changes = changes.collect::<Result<Vec<_>>>()?.concat();
        self.delivery.deliver(session, &session.project()?, &self.delivery.set(changes))
    }
}
