//! Reading, linking and writing to tickets, and signing in to their trackers.

mod act;
mod auth;
mod import;
mod linking;
mod list;
mod rich;
mod show;
mod write;

use clap::Subcommand;
use unskip_engine::{Result, sources::history};

use super::Answer;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Read, link and write to Jira and GitHub tickets
    #[command(subcommand, alias = "tickets")]
    Ticket(TicketCommand),
    /// Test and keep the tokens of GitHub and Jira
    #[command(subcommand)]
    Auth(auth::Command),
}

#[derive(Subcommand)]
pub enum TicketCommand {
    List(list::List),
    Show(show::Show),
    Search(list::Search),
    Import(import::Import),
    Suggest(linking::Suggest),
    Record(linking::Record),
    Decide(act::Decide),
    Enable(act::Enable),
    File(write::File),
    Comment(write::Comment),
    RemoteLink(write::AddLink),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Answer> {
        match self {
            Self::Ticket(command) => command.run(session),
            Self::Auth(command) => command.run(session),
        }
    }
}

impl TicketCommand {
    fn run(self, session: &Session) -> Result<Answer> {
        let project = &session.project()?;
        history::refresh(project, &session.task)?;
        match self {
            Self::Record(command) => return command.run(session, project),
            Self::Enable(command) => return command.run(session, project),
            Self::List(command) => command.run(session, project),
            Self::Show(command) => command.run(session, project),
            Self::Search(command) => command.run(session, project),
            Self::Import(command) => command.run(session, project),
            Self::Suggest(command) => command.run(session, project),
            Self::Decide(command) => command.run(session, project),
            Self::File(command) => command.run(session, project),
            Self::Comment(command) => command.run(session, project),
            Self::RemoteLink(command) => command.run(session, project),
        }
        .map(|()| Answer::Yes)
    }
}
