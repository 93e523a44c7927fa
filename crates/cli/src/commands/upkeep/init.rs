use clap::Args;
use unskip_engine::{Result, actions::upkeep};

use crate::{output, session::Session};

/// Write a small unskip.yaml from what is found in this checkout
///
/// What Unskip cannot know, such as your lab and your Jira site, is written as comments to fill in.
/// It never replaces settings that you have, and then exits with 1.
#[derive(Args)]
pub struct Init {
    /// Print the settings, and write nothing
    #[arg(long)]
    print: bool,
}

impl Init {
    pub fn run(self, session: &Session) -> Result<()> {
        let project = session.fresh_project()?;
        let first = upkeep::first_settings(&project)?;
        if !self.print {
            upkeep::init(&project, &first)?;
        }
        session.report_one(&first, |_| output::raw(&first.text));
        if !self.print {
            let path = first.path.display();
            output::note(format_args!("\nWrote {path}. Read it, then run `unskip sync`."));
        }
        Ok(())
    }
}
