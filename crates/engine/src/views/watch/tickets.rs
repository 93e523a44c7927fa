//! The tickets of a disable that has ended.

use unskip_catalog::references::Linker;
use unskip_model::{DisableKey, TicketLink, TicketRole, TicketSource};
use unskip_triage::standing::Standing;

use crate::{
    Project, Result,
    project::ticket_keys,
    sources::{
        decisions::{DecisionLog, RunningTest},
        tickets::TicketBook,
    },
};

pub(crate) struct FormerTickets {
    linker: Linker,
    book: TicketBook,
    decisions: DecisionLog,
}

impl FormerTickets {
    pub fn load(project: &Project) -> Result<Self> {
        Ok(Self {
            linker: ticket_keys::linker(project),
            book: TicketBook::load(project)?,
            decisions: DecisionLog::load(project)?,
        })
    }

    /// Those that triagers linked, then or since, and those that its entry named.
    pub fn of(&self, key: &DisableKey, reason: &str) -> Vec<TicketLink> {
        let DisableKey { branch, test, target, .. } = key.clone();
        let running = RunningTest { branch, test, target }.key();
        let decisions = [self.decisions.naming(key), self.decisions.naming(&running)].concat();
        let named = self.linker.links(reason, TicketSource::Entry);
        let mut links = self.book.links(&self.linker, &Standing::of(&decisions), &named);
        links.retain(|link| !matches!(link.role, TicketRole::CitedPull | TicketRole::AwaitedPull));
        links
    }
}
