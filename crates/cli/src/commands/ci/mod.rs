//! What has been read from CI, and how its jobs map to lanes.

mod jobs;
mod lanes;

use clap::Subcommand;
use unskip_engine::Result;

use super::Answer;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    Lanes(lanes::Lanes),
    Jobs(jobs::Jobs),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Answer> {
        match self {
            Self::Lanes(command) => command.run(session),
            Self::Jobs(command) => command.run(session),
        }
    }
}
