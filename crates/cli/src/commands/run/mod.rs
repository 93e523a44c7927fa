//! Local trials, the proof that they earn, and the watch after a re-enable.

mod local;
mod proof;
mod watch;

use clap::Subcommand;
use unskip_engine::Result;

use super::Answer;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    Run(Box<local::Run>),
    Proof(proof::Proof),
    Watch(watch::Watch),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Answer> {
        match self {
            Self::Run(command) => command.run(session),
            Self::Proof(command) => command.run(session),
            Self::Watch(command) => command.run(session),
        }
    }
}
