//! Listed runs, and which of them are still to be read.

use rusqlite::params;
use serde::{Serialize, de::DeserializeOwned};
use unskip_model::Time;

use crate::{Result, Store, json::Json};

#[derive(Debug, Clone, PartialEq)]
pub struct PageRecord {
    pub etag: Option<String>,
    pub next: Option<String>,
    pub overflow: bool,
}

impl Store {
    pub fn ci_page(&self, url: &str) -> Result<Option<PageRecord>> {
        self.query_one("SELECT etag, next, overflow FROM ci_page WHERE url = ?", [url], |row| {
            Ok(PageRecord { etag: row.get(0)?, next: row.get(1)?, overflow: row.get(2)? })
        })
    }

    pub fn save_ci_page(&self, url: &str, page: &PageRecord) -> Result<()> {
        let values = params![url, page.etag, page.next, page.overflow];
        self.execute("REPLACE INTO ci_page VALUES (?, ?, ?, ?)", values).map(drop)
    }

    /// A run that has changed in any way is to be read again.
    pub fn save_ci_run(
        &self,
        source: &str,
        id: u64,
        started_at: Time,
        body: &impl Serialize,
    ) -> Result<()> {
        let sql = "INSERT INTO ci_run VALUES (?1, ?2, ?3, ?4, NULL) ON CONFLICT DO UPDATE
                   SET started_at = ?3, body = ?4, read_with = NULL WHERE body != ?4";
        self.execute(sql, params![source, id.cast_signed(), started_at, Json(body)]).map(drop)
    }

    /// A run that several sources list is there once for each.
    pub fn ci_runs<R: DeserializeOwned>(&self) -> Result<Vec<R>> {
        self.query("SELECT body FROM ci_run", [], |row| Ok(row.get::<_, Json<R>>(0)?.0))
    }

    pub fn unread_ci_runs<R: DeserializeOwned>(
        &self,
        source: &str,
        filters: &str,
        since: Time,
    ) -> Result<Vec<R>> {
        let sql =
            "SELECT body FROM ci_run WHERE source = ? AND read_with IS NOT ? AND started_at >= ?";
        self.query(sql, params![source, filters, since], |row| Ok(row.get::<_, Json<R>>(0)?.0))
    }

    /// Does nothing if another sync has seen the run change since `body`.
    pub fn mark_ci_run_read(
        &self,
        source: &str,
        id: u64,
        body: &impl Serialize,
        filters: &str,
    ) -> Result<()> {
        let sql = "UPDATE ci_run SET read_with = ? WHERE source = ? AND id = ? AND body = ?";
        self.execute(sql, params![filters, source, id.cast_signed(), Json(body)]).map(drop)
    }
}
