//! Seeing the disables, and deciding about them.

mod decide;
mod decisions;
mod demo;
mod list;
mod queues;
mod share;
mod show;
mod sync;
mod trust;

use clap::Subcommand;
use unskip_engine::{Project, Result, sources::history};

use super::Answer;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    Sync(sync::Sync),
    Queues(queues::Queues),
    List(list::List),
    Show(show::Show),
    #[command(flatten)]
    Decide(decide::Command),
    Decisions(decisions::Decisions),
    Share(share::Share),
    Trust(trust::Trust),
    Demo(demo::Demo),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Answer> {
        match self {
            Self::Sync(command) => command.run(session),
            Self::Queues(command) => command.run(session),
            Self::List(command) => command.run(session),
            Self::Show(command) => command.run(session),
            Self::Decide(command) => command.run(session),
            Self::Decisions(command) => command.run(session),
            Self::Share(command) => command.run(session),
            Self::Trust(command) => command.run(session),
            Self::Demo(command) => command.run(session),
        }
        .map(|()| Answer::Yes)
    }
}

/// The project, with its catalog as local git has it now.
fn fresh_project(session: &Session) -> Result<Project> {
    let project = session.project()?;
    history::refresh(&project, &session.task)?;
    history::warn_of_unpushed_commits(&project, project.branch(), &session.task)?;
    Ok(project)
}
