//! `unskip trial`.

mod follow;
mod print;
mod start;
mod workflow;

use clap::Subcommand;
use unskip_engine::Result;

use super::Answer;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Try disabled tests on CI, and turn the ones that pass into a pull request
    #[command(subcommand)]
    Trial(Trial),
}

#[derive(Subcommand)]
pub enum Trial {
    Start(start::Start),
    List(follow::List),
    Show(follow::Show),
    Advance(follow::Advance),
    Finish(follow::Finish),
    Cancel(follow::Cancel),
    Workflow(workflow::Workflow),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let Self::Trial(command) = self;
        match command {
            Trial::Start(command) => command.run(session),
            Trial::List(command) => command.run(session),
            Trial::Show(command) => command.run(session),
            Trial::Advance(command) => command.run(session),
            Trial::Finish(command) => command.run(session),
            Trial::Cancel(command) => command.run(session),
            Trial::Workflow(command) => command.run(session),
        }
    }
}
