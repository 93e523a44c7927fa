//! Looking after the database and the installation.

mod backup;
mod completions;
mod doctor;
mod restore;

use clap::Subcommand;
use unskip_engine::Result;

use super::Answer;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    Backup(backup::Backup),
    Restore(restore::Restore),
    Doctor(doctor::Doctor),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Answer> {
        match self {
            Self::Backup(command) => command.run(session),
            Self::Restore(command) => command.run(session),
            Self::Doctor(command) => Ok(command.run(session)),
            Self::Completions(command) => Ok(command.run()),
        }
    }
}
