use clap::Args;
use unskip_engine::{Error, Result, sync};
use unskip_model::wording;

use crate::{output, session::Session};

/// Bring catalog history, CI results, tickets and trials up to date
///
/// A source that fails costs only its own columns: the others are still read, and the exit code
/// is 3. With --offline, only local git is read.
#[derive(Args)]
pub struct Sync {}

impl Sync {
    pub fn run(self, session: &Session) -> Result<()> {
        let outcomes = sync::sync(&session.project()?, &session.task)?;
        session.report(&outcomes, |outcomes| {
            for outcome in outcomes.iter().filter(|outcome| outcome.problem.is_none()) {
                output::line(format_args!("{}: {}", outcome.source, outcome.summary));
            }
        });

        let mut problems: Vec<&Error> =
            outcomes.iter().filter_map(|outcome| outcome.problem.as_ref()).collect();
        problems.dedup();
        let failed = outcomes.iter().filter(|outcome| outcome.problem.is_some());
        let failed = wording::list(failed.map(|outcome| &outcome.source));
        match problems.split_last() {
            None => Ok(()),
            Some((last, others)) => {
                others.iter().copied().for_each(output::error);
                Err(Error { message: format!("{last} ({failed} not updated)"), ..(*last).clone() })
            }
        }
    }
}
