//! Trial jobs, and where the local ones ran.

use rusqlite::params;
use unskip_model::{JobKey, JobOrigin, Lane, stored};

use crate::{
    Result, Store,
    json::{ScrubbedJson, from_json},
    results::JobId,
};

impl Store {
    /// Local trials, trials on CI, and jobs that cannot speak for their target.
    pub fn trial_jobs(&self) -> Result<Vec<JobId>> {
        let sql = "SELECT id FROM job
                   WHERE origin = 'local' OR code = 'catalog_edits' OR disqualified IS NOT NULL";
        self.query(sql, [], |row| row.get(0))
    }

    /// Those that have a job from CI or from an imported report.
    pub fn lanes_beyond_local_trials(&self) -> Result<Vec<Lane>> {
        let sql = "SELECT target, family, backend FROM lane
                   WHERE EXISTS (SELECT 1 FROM job WHERE job.lane = lane.id AND origin != ?)";
        self.query(sql, [JobOrigin::Local], |row| {
            Ok(Lane { target: row.get(0)?, family: row.get(1)?, backend: row.get(2)? })
        })
    }

    pub fn add_circumstances(
        &self,
        job: &JobKey,
        circumstances: &impl stored::Circumstances,
    ) -> Result<()> {
        let sql = "REPLACE INTO circumstances (job, circumstances) VALUES (?, ?)";
        self.execute(sql, params![job, ScrubbedJson(circumstances)])
    }

    pub fn circumstances<T: stored::Circumstances>(&self, job: &JobKey) -> Result<Option<T>> {
        self.query_one("SELECT circumstances FROM circumstances WHERE job = ?", [job], from_json)
    }
}
