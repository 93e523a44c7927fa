use clap::Args;
use unskip_engine::{Result, sources::decisions};
use unskip_model::{Decision, wording::count};

use crate::{output, session::Session};

/// Push your decisions to the team's branch; `sync` takes in theirs
#[derive(Args)]
pub struct Share {
    /// List what would be sent, and push nothing
    #[arg(long)]
    preview: bool,
    /// Push even if the remote is public, or not known to be private. This is remembered
    #[arg(long, conflicts_with = "preview")]
    accept_remote: bool,
}

impl Share {
    pub fn run(self, session: &Session) -> Result<()> {
        let exchange = if self.preview { decisions::preview_share } else { decisions::share };
        let project = session.project()?;
        if self.accept_remote {
            decisions::accept_remote(&project, &session.task)?;
        }
        let shared = exchange(&project, &session.task)?;
        shared.warning.iter().for_each(|warning| output::warning(warning));
        session.report(&[shared], |[shared]| {
            for Decision { disable, action, .. } in shared.sent.iter().filter(|_| self.preview) {
                output::line(format_args!(
                    "{} on {}: {}",
                    disable.test,
                    disable.target,
                    decisions::describe(action)
                ));
            }
            let verb = if self.preview { "Would send" } else { "Sent" };
            let (sent, received) = (count(shared.sent.len(), "decision"), shared.received);
            output::line(format_args!(
                "{verb} {sent} to {} on {}; received {received}.",
                shared.branch, shared.remote
            ));
        });
        Ok(())
    }
}
