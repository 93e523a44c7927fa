//! Failures that states leave out, and triagers' rulings on them.

use std::collections::BTreeMap;

use roaring::RoaringBitmap;
use rusqlite::{Row, params};
use unskip_model::Time;
use unskip_triage::states::Cause;

use super::{JobId, LaneId, TestId, encoding::Set};
use crate::{Result, Store, json::Json};

/// The failures of one job that share a cause.
#[derive(PartialEq)]
pub struct SetAsideRecord {
    pub job: JobId,
    pub cause: Cause,
    pub why: String,
    pub tests: RoaringBitmap,
    /// More with this cause, which a triager ruled to count.
    pub overruled: RoaringBitmap,
}

pub struct StoredRuling {
    pub job: JobId,
    /// Absent for all of the job's failures.
    pub test: Option<TestId>,
    pub set_aside: bool,
    pub at: Time,
    pub author: String,
    pub reason: String,
}

impl Store {
    /// Only the jobs whose records differ are written, since each counts as changed.
    pub fn replace_set_aside(
        &self,
        lane: LaneId,
        records: impl IntoIterator<Item = SetAsideRecord>,
    ) -> Result<()> {
        self.transaction(|| {
            let sql = "SELECT job, cause, why, tests, overruled FROM set_aside
                       WHERE lane = ? ORDER BY rowid";
            let mut by_job = BTreeMap::<JobId, (Vec<_>, Vec<_>)>::new();
            for old in self.query(sql, [lane], read_record)? {
                by_job.entry(old.job).or_default().0.push(old);
            }
            records.into_iter().for_each(|new| by_job.entry(new.job).or_default().1.push(new));
            for (job, (_, new)) in by_job.into_iter().filter(|(_, (old, new))| old != new) {
                self.execute("DELETE FROM set_aside WHERE lane = ? AND job = ?", [lane, job])?;
                for SetAsideRecord { cause, why, tests, overruled, .. } in new {
                    self.execute(
                        "INSERT INTO set_aside VALUES (?, ?, ?, ?, ?, ?)",
                        params![lane, job, Json(cause), why, Set(&tests), Set(&overruled)],
                    )?;
                }
            }
            Ok(())
        })
    }

    /// The latest records, newest first.
    pub fn latest_set_aside(&self, limit: u32) -> Result<Vec<SetAsideRecord>> {
        let sql =
            "SELECT job, cause, why, tests, overruled FROM set_aside CROSS JOIN job ON id = job
                   ORDER BY started_at DESC, key, set_aside.rowid LIMIT ?";
        self.query(sql, [limit], read_record)
    }

    pub fn set_aside_in(&self, job: JobId) -> Result<Vec<SetAsideRecord>> {
        let sql = "SELECT job, cause, why, tests, overruled FROM set_aside WHERE job = ?";
        self.query(sql, [job], read_record)
    }

    pub fn add_ruling(&self, ruling: &StoredRuling) -> Result<()> {
        let StoredRuling { job, test, set_aside, at, author, reason } = ruling;
        self.transaction(|| {
            self.execute(
                "INSERT INTO ruling VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                params![job, test, set_aside, at, author, unskip_secrets::scrub(reason)],
            )?;
            self.unsettle_lane_of(*job)
        })
    }

    /// Puts these, in their order, in place of all on the job.
    pub fn replace_rulings(&self, job: JobId, rulings: &[StoredRuling]) -> Result<()> {
        self.transaction(|| {
            self.execute("DELETE FROM ruling WHERE job = ?", [job])?;
            rulings.iter().try_for_each(|ruling| self.add_ruling(ruling))
        })
    }

    /// Oldest first.
    pub fn rulings(&self) -> Result<Vec<StoredRuling>> {
        let sql = "SELECT job, test, set_aside, at, author, reason FROM ruling ORDER BY id";
        self.query(sql, [], |row| {
            let (job, test, set_aside, at, author, reason) = row.try_into()?;
            Ok(StoredRuling { job, test, set_aside, at, author, reason })
        })
    }
}

fn read_record(row: &Row<'_>) -> rusqlite::Result<SetAsideRecord> {
    let (job, Json(cause), why, Set(tests), Set(overruled)) = row.try_into()?;
    Ok(SetAsideRecord { job, cause, why, tests, overruled })
}
