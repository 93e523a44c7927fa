//! The commands, grouped by area. Each has a file with its arguments, help and printing.

mod changes;
mod ci;
mod history;
mod reports;
mod results;
mod review;
mod run;
mod tickets;
mod triage;
mod trials;
mod upkeep;
mod workflow;

use clap::Subcommand;
use unskip_engine::Result;

use crate::session::Session;

/// How a command that worked ends: "no" is for lint errors, a failed trial and the like.
pub enum Answer {
    Yes,
    No,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Triage(triage::Command),
    #[command(flatten)]
    Results(results::Command),
    #[command(flatten)]
    Changes(changes::Command),
    #[command(flatten)]
    Reports(reports::Command),
    #[command(flatten)]
    Run(run::Command),
    #[command(flatten)]
    Trials(trials::Command),
    #[command(flatten)]
    Review(review::Command),
    #[command(flatten)]
    Tickets(tickets::Command),
    #[command(flatten)]
    Ci(ci::Command),
    #[command(flatten)]
    History(history::Command),
    #[command(flatten)]
    Upkeep(upkeep::Command),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Answer> {
        match self {
            Self::Triage(command) => command.run(session),
            Self::Results(command) => command.run(session),
            Self::Changes(command) => command.run(session),
            Self::Reports(command) => command.run(session),
            Self::Run(command) => command.run(session),
            Self::Trials(command) => command.run(session),
            Self::Review(command) => command.run(session),
            Self::Tickets(command) => command.run(session),
            Self::Ci(command) => command.run(session),
            Self::History(command) => command.run(session),
            Self::Upkeep(command) => command.run(session),
        }
    }
}
