use std::path::PathBuf;

use clap::Args;
use indicatif::DecimalBytes;
use unskip_engine::{Result, actions::upkeep, project::privacy::Audience};

use crate::{output, session::Session};

/// Write a consistent copy of the database, from which a teammate can start
#[derive(Args)]
pub struct Backup {
    /// The file to write the backup to
    file: PathBuf,
    /// Keep the text of Jira's and GitHub's tickets, which is left out because it may be private
    #[arg(long)]
    with_jira_text: bool,
    /// Leave out notes and the reasons for decisions too [default in GitHub Actions]
    #[arg(long, conflicts_with = "with_jira_text")]
    public: bool,
}

impl Backup {
    pub fn run(self, session: &Session) -> Result<()> {
        let in_workflow = session.env.logs_are_public();
        let audience = match self {
            Self { with_jira_text: true, .. } => Audience::User,
            Self { public, .. } if public || in_workflow => Audience::Public,
            _ => Audience::Team,
        };
        let backup = upkeep::backup(&session.project()?, &self.file, audience, &session.task)?;
        session.report_one(&backup, |backup| {
            let content = match audience {
                Audience::User => "with tickets' text",
                Audience::Team => "without tickets' text",
                Audience::Public => "without tickets' text, notes or reasons",
            };
            let (file, size) = (backup.file.display(), DecimalBytes(backup.bytes));
            output::line(format_args!("Wrote {file} ({size}), {content}."));
        });
        Ok(())
    }
}
