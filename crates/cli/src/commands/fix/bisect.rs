use std::time::Duration;

use clap::{ArgGroup, Args};
use unskip_engine::{
    Result,
    actions::bisect::{self, BisectOptions},
};
use unskip_model::{Commit, diagnosis::Bisected, wording::count};

use super::job::{Job, duration};
use crate::{commands::Answer, output, session::Session};

const MAX_COMMITS: usize = 20;

/// Find the commit that made a test fail or flake
///
/// It builds in a work tree of its own, to which --bin and --ctest-dir are relative. The same command
/// goes on after a kill. Exits with 1 if the commit is undetermined.
#[derive(Args)]
#[command(group = ArgGroup::new("source").required(true))]
pub struct Bisect {
    #[command(flatten)]
    job: Job,
    /// A commit at which the test does not fail
    #[arg(long, value_name = "REV")]
    good: String,
    /// A later commit at which it fails
    #[arg(long, value_name = "REV")]
    bad: String,
    /// A shell's command that builds the test in that work tree
    ///
    /// It runs in `sh`, or in PowerShell on Windows, and gets no tokens. It must update submodules
    /// itself.
    #[arg(long, value_name = "COMMAND")]
    build: String,
    /// Run it after the tests that precede it, in one process
    #[arg(long)]
    in_suite: bool,
    /// Build here, and run the test on this lab, which must share this machine's data folder
    #[arg(long, value_name = "LAB")]
    on: Option<String>,
    /// Start no job after this long, such as 8h
    #[arg(long, value_name = "TIME", value_parser = duration)]
    budget: Option<Duration>,
}

impl Bisect {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let Self { job, good, bad, build, in_suite, on, budget } = self;
        let mut job = job.options(None);
        job.request.in_suite = in_suite;
        let options = BisectOptions { job, good, bad, build, lab: on, budget };
        let found = bisect::bisect(&session.project()?, &options, &session.task)?;
        session.report_one(&found, print);
        Ok(if found.commit.is_some() { Answer::Yes } else { Answer::No })
    }
}

fn print(Bisected { why, commits, runs, builds, skipped, .. }: &Bisected) {
    output::line(why);
    let cells = |it: &Commit| {
        [it.id.short().to_owned(), it.at.date(), it.author.clone(), it.subject.clone()]
    };
    if !commits.is_empty() {
        output::table(
            ["commit", "date", "author", "subject"],
            commits.iter().take(MAX_COMMITS).map(cells),
        );
    }
    if commits.len() > MAX_COMMITS {
        output::line("--json has the rest.");
    }
    let (builds, runs) = (count(builds, "build"), count(runs, "attempt"));
    output::note(format_args!(
        "{builds} and {runs}, with {} skipped",
        count(skipped.len(), "commit")
    ));
}
