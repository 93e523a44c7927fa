//! A lane's jobs, with only what states are worked out from.

use roaring::RoaringBitmap;
use rusqlite::params;
use serde::{Serialize, de::DeserializeOwned};
use unskip_model::{Branch, Code, CommitId, JobOrigin, Time};

use super::{JobId, LaneId, encoding::Set};
use crate::{Result, Store, json::Json};

/// `D` is what the caller saved with [`Store::save_digest`].
pub struct TimelineJob<D> {
    pub id: JobId,
    pub origin: JobOrigin,
    pub started_at: Time,
    pub commit: Option<CommitId>,
    /// Its commit's place on the branch.
    pub position: Option<u32>,
    pub code: Code,
    pub pull_request: Option<u64>,
    pub runner: Option<String>,
    pub labels: Vec<String>,
    pub digest: Option<D>,
    /// A bit for each test id, the lowest first.
    pub passed: Vec<u64>,
    pub failed: RoaringBitmap,
    pub mixed: RoaringBitmap,
    /// This and the next leave out tests that are listed as disabled.
    pub skipped: RoaringBitmap,
    pub not_run: RoaringBitmap,
    /// Tests whose attempts are rows, disabled ones aside.
    pub detailed: RoaringBitmap,
}

impl Store {
    /// The jobs that can speak for a lane on a branch, oldest first.
    pub fn timeline<D: DeserializeOwned>(
        &self,
        lane: LaneId,
        branch: &Branch,
    ) -> Result<Vec<TimelineJob<D>>> {
        let sql =
            "SELECT id, origin, started_at, commit_id, iif(base = joined, joined, NULL), code,
                    pull_request, runner, labels, excuses, passed, failed, mixed, skipped, not_run,
                    disabled, detailed
             FROM job
             JOIN job_tests ON job_tests.job = id
             LEFT JOIN job_excuses ON job_excuses.job = id
             LEFT JOIN branch_commit USING (branch, commit_id)
             WHERE lane = ? AND branch = ? AND disqualified IS NULL
             ORDER BY started_at, name, key";
        self.query(sql, params![lane, branch], |row| {
            let set = |column: usize| row.get(column).map(|Set::<RoaringBitmap>(set)| set);
            let disabled = set(15)?;
            Ok(TimelineJob {
                id: row.get(0)?,
                origin: row.get(1)?,
                started_at: row.get(2)?,
                commit: row.get(3)?,
                position: row.get(4)?,
                code: row.get(5)?,
                pull_request: row.get::<_, Option<i64>>(6)?.map(i64::cast_unsigned),
                runner: row.get(7)?,
                labels: row.get::<_, Json<_>>(8)?.0,
                digest: row.get::<_, Option<Json<D>>>(9)?.map(|digest| digest.0),
                passed: row.get::<_, Set<_>>(10)?.0,
                failed: set(11)?,
                mixed: set(12)?,
                skipped: set(13)? - &disabled,
                not_run: set(14)? - &disabled,
                detailed: set(16)? - disabled,
            })
        })
    }

    pub fn save_digest(&self, job: JobId, digest: &impl Serialize) -> Result<()> {
        self.execute("REPLACE INTO job_excuses VALUES (?, ?)", params![job, Json(digest)]).map(drop)
    }

    /// Marks everything that was worked out under earlier rules as out of date.
    pub fn unsettle_all(&self) -> Result<()> {
        self.transaction(|| {
            self.execute("DELETE FROM job_excuses", [])?;
            self.execute("UPDATE summary SET fingerprint = NULL", [])?;
            self.execute("UPDATE lane SET settled = 0", []).map(drop)
        })
    }
}
