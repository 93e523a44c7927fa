//! Listed runs, and which of them are still to be read.

use rusqlite::params;
use unskip_model::{Time, workflow::Run};

use crate::{
    Result, Store,
    json::{Json, from_json},
};

#[derive(Debug, Clone, Default, PartialEq)]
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
        self.execute("REPLACE INTO ci_page VALUES (?, ?, ?, ?)", values)
    }

    /// A run that has changed in any way is to be read again.
    pub fn save_ci_run(&self, source: &str, run: &Run) -> Result<()> {
        let started_at = run.started_at();
        let sql = "INSERT INTO ci_run VALUES (?1, ?2, ?3, ?4, NULL) ON CONFLICT DO UPDATE
                   SET started_at = ?3, body = ?4, read_with = NULL WHERE body != ?4";
        self.execute(sql, params![source, run.id.cast_signed(), started_at, Json(run)])
    }

    /// A run that several sources list is there once for each.
    pub fn ci_runs(&self) -> Result<Vec<Run>> {
        self.query("SELECT body FROM ci_run", [], from_json)
    }

    /// Those of one source that started from `since` on, read or not.
    pub fn listed_ci_runs(&self, source: &str, since: Time) -> Result<Vec<Run>> {
        let sql = "SELECT body FROM ci_run WHERE source = ? AND started_at >= ?";
        self.query(sql, params![source, since], from_json)
    }

    pub fn unread_ci_runs(&self, source: &str, filters: &str, since: Time) -> Result<Vec<Run>> {
        let sql =
            "SELECT body FROM ci_run WHERE source = ? AND read_with IS NOT ? AND started_at >= ?";
        self.query(sql, params![source, filters, since], from_json)
    }

    /// Does nothing if another sync has seen the run change since.
    pub fn mark_ci_run_read(&self, source: &str, run: &Run, filters: &str) -> Result<()> {
        let sql = "UPDATE ci_run SET read_with = ? WHERE source = ? AND id = ? AND body = ?";
        self.execute(sql, params![filters, source, run.id.cast_signed(), Json(run)])
    }
}
