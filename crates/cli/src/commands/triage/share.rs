use clap::Args;
use unskip_engine::{
    Result,
    sources::{
        decisions,
        team::{self, ShareOptions},
    },
};
use unskip_model::Decision;

use crate::{output, session::Session};

/// Push your decisions and results to the team's branch; `sync` fetches theirs
#[derive(Args)]
pub struct Share {
    /// List what would be sent, and push nothing
    #[arg(long)]
    preview: bool,
    /// Push even if the remote is public, or not known to be private. This is remembered
    #[arg(long, conflicts_with = "preview")]
    accept_remote: bool,
    /// Also send what tests printed when they failed
    #[arg(long)]
    with_output: bool,
}

impl Share {
    pub fn run(self, session: &Session) -> Result<()> {
        let exchange = if self.preview { team::preview_share } else { team::share };
        let project = session.project()?;
        if self.accept_remote {
            team::accept_remote(&project, &session.task)?;
        }
        let options = ShareOptions { with_output: self.with_output };
        let shared = exchange(&project, options, &session.task)?;
        shared.warning.iter().for_each(|warning| output::warning(warning));
        session.report_one(&shared, |shared| {
            for Decision { disable, action, .. } in shared.sent.iter().filter(|_| self.preview) {
                let what = decisions::describe(action);
                output::line(format_args!("{} on {}: {what}", disable.test, disable.target));
            }
            let verb = if self.preview { "Would send" } else { "Sent" };
            let (sent, received) = (shared.what_was_sent(), shared.what_was_received());
            output::line(format_args!(
                "{verb} {sent} to {} on {}; received {received}.",
                shared.branch, shared.remote
            ));
        });
        Ok(())
    }
}
