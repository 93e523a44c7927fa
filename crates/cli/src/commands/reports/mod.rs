mod import;
mod inspect;

use clap::Subcommand;
use unskip_engine::Result;

use super::Answer;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Show the attempts in a test report or log, and store nothing
    Inspect(inspect::Inspect),
    /// Store test reports and logs, each file as one job
    Import(import::Import),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Answer> {
        match self {
            Self::Inspect(command) => command.run(session),
            Self::Import(command) => command.run(session),
        }
    }
}
