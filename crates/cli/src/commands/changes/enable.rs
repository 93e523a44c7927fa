//! `unskip enable`.

use clap::Args;
use unskip_engine::{
    Error, Project, Result,
    actions::changes::{self, Destination},
    sources::change_set::{Change, ChangeSet, EditAction},
};

use super::deliver::{Delivery, Selection};
use crate::{commands::Answer, session::Session};

/// Re-enable tests: print the diff, edit the work tree, or open a pull request
#[derive(Args)]
#[command(override_usage = "unskip enable <TEST>... --target <T>... [OPTIONS]")]
pub struct Enable {
    #[command(flatten)]
    selection: Selection,
    /// Also lift other labels that would keep the tests off on these targets
    #[arg(long)]
    lift_blockers: bool,
    /// Make the edit in the other repository that also excludes these tests, and not in this one
    #[arg(long, conflicts_with_all = ["reason", "branch"])]
    companion: bool,
    /// Replace a reason that stays and still speaks of a removed target
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: Option<String>,
    #[command(flatten)]
    delivery: Delivery,
}

impl Enable {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let mut set = self.delivery.set(self.selection.changes(&EditAction::Enable)?);
        let project = session.project()?;
        set.lift_blockers = self.lift_blockers;
        if self.companion {
            return self.deliver_companions(session, &project, &set);
        }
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

    fn deliver_companions(
        &self,
        session: &Session,
        project: &Project,
        own: &ChangeSet,
    ) -> Result<Answer> {
        let preview = changes::preview(project, own, Destination::PullRequest, &session.task)?;
        if preview.companions.is_empty() {
            preview.warnings.iter().for_each(|warning| session.task.warn(warning));
            return Err(Error::refused("no other repository is known to exclude these tests")
                .with_hint(
                    "Name one in the settings' `blockers.repositories`, and run `unskip sync`.",
                ));
        }
        for ChangeSet { changes, repository, .. } in preview.companions {
            let set = ChangeSet {
                repository,
                lift_blockers: self.lift_blockers,
                ..self.delivery.set(changes)
            };
            self.delivery.deliver(session, project, &set)?;
        }
        Ok(Answer::Yes)
    }
}
