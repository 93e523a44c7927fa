use clap::Subcommand;
use unskip_engine::Result;

use super::Answer;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _session: &Session) -> Result<Answer> {
        match self {}
    }
}
