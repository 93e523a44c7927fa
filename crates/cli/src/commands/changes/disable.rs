//! `unskip disable`.

use clap::Args;
use unskip_engine::{Result, sources::change_set::EditAction};

use super::deliver::{Delivery, Selection};
use crate::{commands::Answer, session::Session};

/// Disable tests: print the diff, edit the work tree, or open a pull request
#[derive(Args)]
#[command(override_usage = "unskip disable <TEST>... --target <T>... --reason <TEXT> [OPTIONS]")]
pub struct Disable {
    #[command(flatten)]
    selection: Selection,
    /// Why, with the ticket's key
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: String,
    #[command(flatten)]
    delivery: Delivery,
}

impl Disable {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let changes = self.selection.changes(&EditAction::Disable { reason: self.reason })?;
        self.delivery.deliver(session, &session.project()?, &self.delivery.set(changes))
    }
}
