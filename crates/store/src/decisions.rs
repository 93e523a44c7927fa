//! The append-only log of decisions.

use rusqlite::params;
use unskip_model::{Decision, DisableKey};
use unskip_secrets::scrub;

use crate::{Result, Store, json::Json};

impl Store {
    /// Adds the decisions that are not here yet, and says how many those were.
    pub fn add_decisions(&self, decisions: &[Decision]) -> Result<usize> {
        self.transaction(|| {
            self.fill_in_reasons(decisions)?;
            decisions.iter().map(|decision| self.add_decision(decision)).sum()
        })
    }

    fn add_decision(&self, decision: &Decision) -> Result<usize> {
        let Decision { id, at, author, disable, action, reason } = decision;
        let DisableKey { branch, catalog, test, target } = disable;
        self.execute(
            "INSERT INTO decision (id, at, author, branch, catalog, test, target, action, reason)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING",
            params![id, at, author, branch, catalog, test, target, Json(action), scrub(reason)],
        )
    }

    pub fn decision_count(&self) -> Result<u32> {
        Ok(self.db.query_one("SELECT count(*) FROM decision", [], |row| row.get(0))?)
    }

    /// Every decision, oldest first, in an order that is the same on every machine.
    pub fn decisions(&self) -> Result<Vec<Decision>> {
        self.query("SELECT * FROM decision ORDER BY at, id", [], |row| {
            Ok(Decision {
                id: row.get("id")?,
                at: row.get("at")?,
                author: row.get("author")?,
                disable: DisableKey {
                    branch: row.get("branch")?,
                    catalog: row.get("catalog")?,
                    test: row.get("test")?,
                    target: row.get("target")?,
                },
                action: row.get::<_, Json<_>>("action")?.0,
                reason: row.get("reason")?,
            })
        })
    }
}
