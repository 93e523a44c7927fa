//! `unskip enable`.

use clap::Args;
use unskip_engine::{
    Result,
    changes::{self, Change, EditAction},
};

use super::deliver::{Delivery, Selection};
use crate::{commands::Answer, session::Session};

/// Re-enable tests: print the diff, edit the work tree, or open a pull request
#[derive(Args)]
pub struct Enable {
    #[command(flatten)]
    selection: Selection,
    /// Also lift other labels that would keep the tests off on these targets
    #[arg(long)]
    lift_blockers: bool,
    /// Replace a reason that stays and still speaks of a removed target
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: Option<String>,
    #[command(flatten)]
    delivery: Delivery,
}

impl Enable {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let project = session.project()?;
        let mut set = self.delivery.set(self.selection.changes(&EditAction::Enable));
        set.lift_blockers = self.lift_blockers;
        if let Some(reason) = self.reason {
            let plain =
                changes::preview(&project, &set, self.delivery.destination(), &session.task)?;
            if plain.stale_reasons.is_empty() {
                session
                    .task
                    .warn("no remaining reason speaks of these targets, so --reason is not used");
            }
            for stale in plain.stale_reasons {
                let action = EditAction::SetReason { reason: reason.clone() };
                let rewrite = |target| Change::new(stale.test.clone(), target, action.clone());
                set.changes.extend(stale.targets.iter().cloned().map(rewrite));
            }
        }
        self.delivery.deliver(session, &project, &set)
    }
}
