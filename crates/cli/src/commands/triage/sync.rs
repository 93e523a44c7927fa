use clap::Args;
use unskip_engine::{
    Error, Result,
    actions::sync::{self, SourceOutcome},
};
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

        let mut problems = named_problems(&outcomes);
        let last = problems.pop();
        problems.iter().for_each(output::error);
        last.map_or(Ok(()), Err)
    }
}

/// Each problem once, after the sources that it stopped.
fn named_problems(outcomes: &[SourceOutcome]) -> Vec<Error> {
    let mut problems: Vec<(&Error, Vec<&str>)> = Vec::new();
    for SourceOutcome { source, problem, .. } in outcomes {
        let Some(problem) = problem else { continue };
        match problems.iter_mut().find(|(known, _)| *known == problem) {
            Some((_, sources)) => sources.push(source),
            None => problems.push((problem, vec![source])),
        }
    }
    let named = |(problem, sources): (&Error, Vec<_>)| Error {
        message: format!("{}: {problem}", wording::list(sources)),
        ..problem.clone()
    };
    problems.into_iter().map(named).collect()
}
