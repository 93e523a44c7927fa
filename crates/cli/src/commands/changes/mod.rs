//! Commands that edit or check the catalog.

mod deliver;
mod disable;
mod enable;
mod lint;
mod reason;

use clap::Subcommand;
use unskip_engine::Result;

pub use self::deliver::Delivery;
use super::Answer;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    Enable(enable::Enable),
    Disable(disable::Disable),
    Reason(reason::Reason),
    Lint(lint::Lint),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Answer> {
        match self {
            Self::Enable(command) => command.run(session),
            Self::Disable(command) => command.run(session),
            Self::Reason(command) => command.run(session),
            Self::Lint(command) => command.run(session),
        }
    }
}
