//! A lane's jobs, with only what states are worked out from.

use roaring::RoaringBitmap;
use rusqlite::params;
use unskip_model::{Branch, Job};
use unskip_triage::states::Digest;

use super::{
    JobId, LaneId, StoredJob,
    encoding::Set,
    jobs::{JOB_COLUMNS, read_job},
};
use crate::{Result, Store, json::Json};

pub struct TimelineJob {
    pub id: JobId,
    pub job: Job,
    /// Its commit's place on the branch.
    pub position: Option<u32>,
    pub digest: Option<Digest>,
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
    /// A lane's jobs on a branch, oldest first.
    pub fn timeline(&self, lane: LaneId, branch: &Branch) -> Result<Vec<TimelineJob>> {
        const OWN_COLUMNS: usize = 9;
        let sql = format!(
            "SELECT {JOB_COLUMNS}, iif(base = joined, joined, NULL), excuses, passed, failed, mixed,
                    skipped, not_run, disabled, detailed
             FROM job
             JOIN lane ON lane.id = job.lane
             JOIN job_tests ON job_tests.job = job.id
             LEFT JOIN job_excuses ON job_excuses.job = job.id
             LEFT JOIN branch_commit USING (branch, commit_id)
             WHERE job.lane = ? AND branch = ?
             ORDER BY started_at, name, key"
        );
        self.query(&sql, params![lane, branch], |row| {
            let (StoredJob { id, job }, first) =
                (read_job(row)?, row.as_ref().column_count() - OWN_COLUMNS);
            let set = |at: usize| row.get(first + at).map(|Set::<RoaringBitmap>(set)| set);
            let disabled = set(7)?;
            Ok(TimelineJob {
                id,
                job,
                position: row.get(first)?,
                digest: row.get::<_, Option<Json<Digest>>>(first + 1)?.map(|digest| digest.0),
                passed: row.get::<_, Set<_>>(first + 2)?.0,
                failed: set(3)?,
                mixed: set(4)?,
                skipped: set(5)? - &disabled,
                not_run: set(6)? - &disabled,
                detailed: set(8)? - disabled,
            })
        })
    }

    pub fn save_digest(&self, job: JobId, digest: &Digest) -> Result<()> {
        self.execute("REPLACE INTO job_excuses VALUES (?, ?)", params![job, Json(digest)])
    }

    /// Marks everything that was worked out under earlier rules as out of date.
    pub fn unsettle_all(&self) -> Result<()> {
        self.transaction(|| {
            self.execute("DELETE FROM job_excuses", [])?;
            self.execute("UPDATE summary SET fingerprint = NULL", [])?;
            self.execute("UPDATE lane SET settled = 0", [])
        })
    }
}
