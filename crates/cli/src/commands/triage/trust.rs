use clap::Args;
use unskip_engine::{Result, project::settings};

use crate::{output, session::Session};

/// Approve the hosts and commands that the checkout's unskip.yaml names
///
/// Tokens go to those hosts, so Unskip stays off the network until they are approved. The approval
/// is kept outside the checkout, and is asked for again when they change.
#[derive(Args)]
pub struct Trust {
    /// Print what awaits approval, and approve nothing
    #[arg(long)]
    show: bool,
}

impl Trust {
    pub fn run(self, session: &Session) -> Result<()> {
        let project = session.project()?;
        let (verb, lines) = if self.show {
            ("Awaiting approval", settings::awaiting_trust(&project))
        } else {
            ("Approved", settings::trust(&project)?)
        };
        session.report(&lines, |lines| match lines.as_slice() {
            [] => output::line("Nothing awaits approval."),
            lines => output::line(format_args!("{verb}:\n  {}", lines.join("\n  "))),
        });
        Ok(())
    }
}
