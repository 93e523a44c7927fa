//! When each source last answered.

use rusqlite::params;
use unskip_model::Time;

use crate::{Result, Store};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct SourceRecord {
    pub synced_at: Option<Time>,
    /// Why the latest try failed, if it did.
    pub problem: Option<String>,
}

impl Store {
    /// Records a try. One that failed leaves the time of the last success as it was.
    pub fn record_source(&self, name: &str, at: Time, problem: Option<&str>) -> Result<()> {
        self.execute(
            "INSERT INTO source (name, synced_at, tried_at, problem)
             VALUES (?1, iif(?3 IS NULL, ?2, NULL), ?2, ?3)
             ON CONFLICT (name) DO UPDATE
             SET synced_at = coalesce(excluded.synced_at, synced_at), tried_at = ?2, problem = ?3",
            params![name, at, problem],
        )
    }

    pub fn source(&self, name: &str) -> Result<Option<SourceRecord>> {
        self.query_one("SELECT synced_at, problem FROM source WHERE name = ?", [name], |row| {
            Ok(SourceRecord { synced_at: row.get(0)?, problem: row.get(1)? })
        })
    }
}
