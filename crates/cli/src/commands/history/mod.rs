mod stretches;

use clap::Subcommand;
use unskip_engine::Result;

use super::Answer;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// List every stretch in which a test was off, past ones too
    History(stretches::History),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let Self::History(command) = self;
        command.run(session)
    }
}
