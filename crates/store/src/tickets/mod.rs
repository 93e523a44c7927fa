//! Tickets as they were last seen.

mod search;

use rusqlite::params;
use unskip_model::{
    TicketKey, Time,
    stored::{TicketBody, TicketFacts},
};

use crate::{
    Result, Store,
    json::{Json, ScrubbedJson, from_json},
};

pub use search::{Passage, PassageHit};

#[derive(Debug, Clone, PartialEq)]
pub struct TicketRecord<Facts> {
    pub key: TicketKey,
    pub status_changed_at: Option<Time>,
    pub facts: Facts,
}

/// What came of last asking for a key.
#[derive(Debug, Clone, PartialEq)]
pub struct LookupRecord {
    pub key: TicketKey,
    /// Another key if it has moved, and none if it is missing or forbidden.
    pub found_as: Option<TicketKey>,
    pub at: Time,
}

impl Store {
    /// Replaces a ticket and its searchable text.
    pub fn save_ticket(
        &self,
        record: &TicketRecord<impl TicketFacts>,
        body: &impl TicketBody,
        passages: &[Passage],
    ) -> Result<()> {
        self.transaction(|| {
            self.delete_ticket(&record.key)?;
            self.execute(
                "INSERT INTO ticket (key, status_changed_at, facts, body) VALUES (?, ?, ?, ?)",
                params![
                    record.key,
                    record.status_changed_at,
                    ScrubbedJson(&record.facts),
                    ScrubbedJson(body)
                ],
            )?;
            passages.iter().try_for_each(|passage| self.add_passage(passage))
        })
    }

    /// Records an answer. A ticket that has moved no longer has a row under its old key.
    pub fn save_ticket_lookup(
        &self,
        LookupRecord { key, found_as, at }: &LookupRecord,
    ) -> Result<()> {
        self.transaction(|| {
            if let Some(new_key) = found_as.as_ref().filter(|found_as| *found_as != key) {
                self.delete_ticket(key)?;
                self.execute(
                    "UPDATE ticket_lookup SET found_as = ? WHERE found_as = ?",
                    [new_key, key],
                )?;
            }
            self.execute(
                "INSERT OR REPLACE INTO ticket_lookup (key, found_as, at) VALUES (?, ?, ?)",
                params![key, found_as, at],
            )
        })
    }

    fn delete_ticket(&self, key: &TicketKey) -> Result<()> {
        self.execute("DELETE FROM ticket WHERE key = ?", [key])?;
        self.execute("DELETE FROM ticket_passage WHERE ticket = ?", [key])
    }

    pub fn tickets<Facts: TicketFacts>(&self) -> Result<Vec<TicketRecord<Facts>>> {
        self.query("SELECT key, status_changed_at, facts FROM ticket", [], |row| {
            let facts = row.get::<_, Json<_>>(2)?.0;
            Ok(TicketRecord { key: row.get(0)?, status_changed_at: row.get(1)?, facts })
        })
    }

    pub fn ticket_body<Body: TicketBody>(&self, key: &TicketKey) -> Result<Option<Body>> {
        self.query_one("SELECT body FROM ticket WHERE key = ?", [key], from_json)
    }

    pub fn ticket_lookups(&self) -> Result<Vec<LookupRecord>> {
        self.query("SELECT key, found_as, at FROM ticket_lookup", [], |row| {
            Ok(LookupRecord { key: row.get(0)?, found_as: row.get(1)?, at: row.get(2)? })
        })
    }

    pub fn forget_jira_tickets(&self) -> Result<()> {
        // Only GitHub's keys hold a `#`. A source's problem may quote what Jira answered.
        self.transaction(|| {
            Ok(self.db.execute_batch(
                "DELETE FROM ticket WHERE key NOT LIKE '%#%';
                 DELETE FROM ticket_lookup WHERE key NOT LIKE '%#%';
                 DELETE FROM ticket_passage WHERE ticket NOT LIKE '%#%';
                 DELETE FROM source WHERE name LIKE 'Jira%';",
            )?)
        })
    }
}
