//! `unskip trial workflow`.

use clap::Args;
use unskip_engine::{Result, trials::workflow};

use crate::{commands::Answer, output, session::Session};

/// Print the `re-enable-test` workflow, which tries disabled tests on prebuilt binaries
#[derive(Args)]
pub struct Workflow {
    /// Write it into .github/workflows
    #[arg(long)]
    write: bool,
    /// Replace a file that differs
    #[arg(long, requires = "write")]
    force: bool,
}

impl Workflow {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let project = session.project()?;
        if self.write {
            let path = workflow::write(&project, self.force)?;
            output::note(format_args!("Wrote {}. It works once it is merged.", path.display()));
        } else {
            output::raw(&workflow::text(&project)?);
        }
        Ok(Answer::Yes)
    }
}
