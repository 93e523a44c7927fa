//! Which tickets are worth reading.

use std::collections::BTreeSet;
use unskip_triage::standing::Standing;

use unskip_model::{TicketKey, TicketRole, TicketStatus};
use unskip_remote::ticket::Body;

use crate::{
    Project, Result,
    sources::{
        decisions::DecisionLog,
        history,
        tickets::{TicketBook, fixes::FixFinder},
    },
};

/// Those that a present disable or a running test names, by any source, on any followed branch.
pub(super) fn cited(project: &Project) -> Result<BTreeSet<TicketKey>> {
    let log = DecisionLog::load(project)?;
    let branches = history::branches(project);
    let running = log.on_running().filter(|(key, _)| branches.contains(&key.branch));
    let mut keys: BTreeSet<_> =
        running.flat_map(|(_, decisions)| Standing::of(&decisions).linked).collect();
    for disable in history::followed_disables(project)? {
        keys.extend(log.standing(&disable).linked);
        let real = disable.links.into_iter().filter(|link| link.role != TicketRole::Placeholder);
        keys.extend(real.map(|link| link.key));
    }
    Ok(keys)
}

/// These tickets by their present keys, those that they duplicate, and the pull requests that
/// any of them names and that may yet change.
pub(super) fn with_followers(
    project: &Project,
    book: &TicketBook,
    cited: &BTreeSet<TicketKey>,
) -> Result<BTreeSet<TicketKey>> {
    let tickets: BTreeSet<_> = cited.iter().flat_map(|key| book.duplicate_chain(key)).collect();
    let finder = FixFinder::new(project);
    let mut wanted: BTreeSet<_> = tickets.iter().copied().cloned().collect();
    for key in tickets.into_iter().filter(|key| !book.is_pull(key)) {
        let Some(body) = project.store.ticket_body::<Body>(key)? else { continue };
        let candidates = finder.candidates(key, &body);
        let pulls = candidates.iter().filter_map(|candidate| candidate.change.key());
        let unsettled = pulls.filter(|pull| book.status(pull) != TicketStatus::Fixed);
        wanted.extend(unsettled.map(|pull| book.present_key(pull).clone()));
    }
    Ok(wanted)
}
