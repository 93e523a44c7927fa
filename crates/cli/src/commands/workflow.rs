//! What the commands that ship a GitHub workflow share.

use std::path::PathBuf;

use clap::Args;
use unskip_engine::{Project, Result};

use super::Answer;
use crate::output;

#[derive(Args)]
pub struct Destination {
    /// Write it into .github/workflows
    #[arg(long)]
    write: bool,
    /// Replace a file that differs
    #[arg(long, requires = "write")]
    force: bool,
}

impl Destination {
    pub fn deliver(
        &self,
        project: &Project,
        text: fn(&Project) -> Result<String>,
        write: fn(&Project, bool) -> Result<PathBuf>,
    ) -> Result<Answer> {
        if self.write {
            let path = write(project, self.force)?;
            output::note(format_args!("Wrote {}. It works once it is merged.", path.display()));
        } else {
            output::raw(&text(project)?);
        }
        Ok(Answer::Yes)
    }
}
