//! How running tests are doing.

mod compare;
mod failures;
mod grid;
mod overrule;
mod set_aside;
mod simulate;
mod states;

use clap::Subcommand;
use unskip_engine::{Project, Result, sources::history, views::results::JobLink};

use super::Answer;
use crate::{output, session::Session};

#[derive(Subcommand)]
pub enum Command {
    Tests(states::Tests),
    Grid(grid::Grid),
    Failures(failures::Failures),
    Compare(compare::Compare),
    SetAside(set_aside::SetAside),
    Overrule(overrule::Overrule),
    Simulate(simulate::Simulate),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Answer> {
        match self {
            Self::Tests(command) => command.run(session),
            Self::Grid(command) => command.run(session),
            Self::Failures(command) => command.run(session),
            Self::Compare(command) => return command.run(session),
            Self::SetAside(command) => command.run(session),
            Self::Overrule(command) => command.run(session),
            Self::Simulate(command) => command.run(session),
        }
        .map(|()| Answer::Yes)
    }
}

/// States need no catalog, so one that cannot be read costs only the marks on disabled tests.
fn fresh_project(session: &Session) -> Result<Project> {
    let project = session.project()?;
    if let Err(error) = history::refresh(&project, &session.task) {
        session.task.check()?;
        output::warning(&format!("the catalog was not read: {error}"));
    }
    Ok(project)
}

fn lane_name(job: &JobLink) -> String {
    job.lane.as_ref().map_or_else(|| "no lane".to_owned(), ToString::to_string)
}

/// Names the first of `total` things, and counts the rest.
fn some_of(names: impl Iterator<Item = impl ToString>, total: u32) -> String {
    let mut names: Vec<String> = names.take(3).map(|name| name.to_string()).collect();
    if let more @ 1.. = total - names.len() as u32 {
        names.push(format!("{more} more"));
    }
    unskip_model::wording::list(names)
}
