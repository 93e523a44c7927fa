use std::path::PathBuf;

use clap::Args;
use indicatif::DecimalBytes;
use unskip_engine::{Result, upkeep};

use crate::{commands::Answer, output, session::Session};

/// Write a consistent copy of the database, from which a teammate can start
#[derive(Args)]
pub struct Backup {
    file: PathBuf,
    /// Keep what came from Jira, which is left out by default because the tracker is private
    #[arg(long)]
    with_jira_text: bool,
}

impl Backup {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let backup =
            upkeep::backup(&session.project()?, &self.file, self.with_jira_text, &session.task)?;
        session.report(&[backup], |[backup]| {
            let jira = if backup.holds_jira_text { "with" } else { "without" };
            let (file, size) = (backup.file.display(), DecimalBytes(backup.bytes));
            output::line(format_args!("Wrote {file} ({size}), {jira} Jira's text."));
        });
        Ok(Answer::Yes)
    }
}
