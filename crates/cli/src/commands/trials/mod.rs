//! `unskip trial`.

mod print;
mod start;

use clap::Subcommand;
use unskip_engine::{
    Project, Result,
    actions::trials::{self, Cleanup, workflow},
};
use unskip_model::trial::TrialState;

use super::{Answer, comments, workflow::Destination};
use crate::{output, session::Session};

#[derive(Subcommand)]
pub enum Command {
    Start(start::Start),
    /// List the open trials, as of the last sync or advance
    List {
        /// Also those that have ended
        #[arg(long)]
        all: bool,
    },
    /// Show one trial's tests and their evidence
    Show {
        /// The trial's number
        id: u32,
    },
    /// Read new results, ask CI for the next job, and update the pull request's evidence
    ///
    /// It does not wait for CI, so run it from a scheduled job. A sync only reads.
    Advance {
        /// The trial's number [default: every open trial]
        id: Option<u32>,
    },
    /// Drop the tests that failed or never ran, and mark the pull request ready for review
    ///
    /// If no test passed, it closes the pull request and exits with 1.
    Finish {
        /// The trial's number
        id: u32,
        /// Show what would be kept and dropped, and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Stop a trial's runs, close its pull request and delete its branch. Its evidence stays
    Cancel {
        /// The trial's number
        id: u32,
        /// Only stop following it, and change nothing on GitHub
        #[arg(long)]
        leave: bool,
    },
    /// Print the `re-enable-test` workflow, which tries disabled tests on prebuilt binaries
    Workflow(Destination),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let (project, task) = (&session.project()?, &session.task);
        match self {
            Self::Start(start) => start.run(session, project)?,
            Self::List { all } => {
                let mut trials = trials::list(project)?;
                trials.retain(|trial| all || trial.state.is_open());
                session.report(trials.as_slice(), print::trials);
            }
            Self::Show { id } => session.report_one(&trials::get(project, id)?, print::trial),
            Self::Advance { id } => {
                let trials = trials::advance(project, id, task)?;
                session.report(trials.as_slice(), print::trials);
                let mut problems = trials.into_iter().filter_map(|trial| trial.problem);
                let first = problems.next();
                problems.for_each(|problem| output::error(&problem));
                first.map_or(Ok(()), Err)?;
            }
            Self::Finish { id, dry_run: true } => {
                let ending = trials::preview_finish(project, id, task)?;
                session.report_one(&ending, print::ending);
                ending.preview.iter().try_for_each(|preview| comments::show(project, preview))?;
            }
            Self::Finish { id, dry_run: false } => return finish(session, project, id),
            Self::Cancel { id, leave } => {
                let cleanup = if leave { Cleanup::Leave } else { Cleanup::TakeDown };
                session.report_one(&trials::cancel(project, id, cleanup, task)?, print::trial);
            }
            Self::Workflow(to) => return to.deliver(project, workflow::text, workflow::write),
        }
        Ok(Answer::Yes)
    }
}

fn finish(session: &Session, project: &Project, id: u32) -> Result<Answer> {
    let trial = trials::finish(project, id, &session.task).map_err(|error| {
        let preview = || trials::preview_finish(project, id, &session.task).ok()?.preview;
        comments::explain(project, error, preview)
    })?;
    session.report_one(&trial, print::trial);
    Ok(if trial.state == TrialState::InReview { Answer::Yes } else { Answer::No })
}
