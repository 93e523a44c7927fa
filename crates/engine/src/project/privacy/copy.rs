//! A copy of the database that is about to leave.

use std::path::Path;

use unskip_remote::ticket::{Body, Facts};
use unskip_store::{Store, tickets::TicketRecord};

use super::{Audience, WITHHELD_PROBLEM};
use crate::Result;

/// Takes out of the copy, without a trace, whatever its audience may not read.
pub fn prepare_copy(copy: &Path, audience: Audience) -> Result<()> {
    let store = Store::open(copy)?;
    if !audience.reads_tickets() {
        store.transaction(|| withhold_ticket_text(&store))?;
    }
    if !audience.reads_reasons() {
        store.withhold_reasons()?;
    }
    Ok(store.scrub()?)
}

/// Even the name of a Jira status is a site's own word, so those tickets go whole.
fn withhold_ticket_text(store: &Store) -> Result<()> {
    store.forget_jira_tickets()?;
    store.withhold_problems(WITHHELD_PROBLEM)?;
    for record in store.tickets::<Facts>()? {
        let facts = Facts {
            summary: String::new(),
            assignee: None,
            fix_versions: Vec::new(),
            // So that the next sync reads it again.
            version: None,
            ..record.facts
        };
        store.save_ticket(&TicketRecord { facts, ..record }, &Body::default(), &[])?;
    }
    Ok(())
}
