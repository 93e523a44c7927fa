//! `unskip import`.

use std::path::PathBuf;

use clap::Args;
use unskip_engine::{
    Error, Result,
    actions::import::{self, ImportOptions, ImportStatus, ImportedFile},
};
use unskip_model::{Branch, CatalogId, Target, Time, wording::count};

use crate::{commands::Answer, output, session::Session};

#[derive(Args)]
pub struct Import {
    /// Reports and logs, or folders, .zip and .gz files of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The target that the tests ran on, as the catalog spells it
    #[arg(long)]
    target: Target,
    /// The commit that was tested [default: what an Actions log checked out]
    ///
    /// Importing a stored job again gives it this commit, if it had none.
    #[arg(long, value_name = "SHA")]
    commit: Option<String>,
    /// The branch that was tested [default: the catalog's]
    #[arg(long)]
    branch: Option<Branch>,
    /// When the tests ran, as 2026-03-31T14:05:00Z [default: the report's own time]
    ///
    /// A time with no offset is read as UTC. If the report has no time, the file's is used.
    #[arg(long, value_name = "TIME")]
    at: Option<Time>,
    /// The machine that they ran on [default: the report's own]
    #[arg(long, value_name = "NAME")]
    runner: Option<String>,
    /// The test program's catalog, where each program has its own
    #[arg(long, value_name = "ID")]
    catalog: Option<CatalogId>,
}

impl Import {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let Self { paths, target, commit, branch, at, runner, catalog } = self;
        let options = ImportOptions { target, commit, branch, at, runner, catalog };
        let files = import::import(&session.brief_project()?, &paths, &options, &session.task)?;
        session.report(files.as_slice(), print);

        let problems: Vec<&str> = files.iter().filter_map(|file| file.problem.as_deref()).collect();
        if problems.is_empty() { Ok(Answer::Yes) } else { Err(Error::input(problems.join("\n"))) }
    }
}

fn print(files: &[ImportedFile]) {
    let rows = files.iter().map(|file| {
        let status = match file.status {
            ImportStatus::Stored => "stored",
            ImportStatus::Known => "imported before",
            ImportStatus::Empty => "no results",
            ImportStatus::Unreadable => "unreadable",
        };
        [
            file.file.replace(char::is_control, " "),
            file.format.clone().unwrap_or_default(),
            file.attempts.to_string(),
            file.failures.to_string(),
            status.to_owned(),
        ]
    });
    output::table(["file", "format", "attempts", "failures", "status"], rows);
    let stored = files.iter().filter(|file| file.status == ImportStatus::Stored).count();
    output::line(format_args!("\nStored {}.", count(stored, "job")));
}
