//! The weekly review and the release report.

mod backport;
mod check;
mod report;

use clap::Subcommand;
use unskip_engine::Result;

use super::Answer;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    Review(report::Review),
    Backport(backport::Backport),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Answer> {
        match self {
            Self::Review(command) => command.run(session),
            Self::Backport(command) => command.run(session),
        }
    }
}
