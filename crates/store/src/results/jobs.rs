//! Jobs and their lanes.

use std::sync::LazyLock;

use rusqlite::{Params, Row, params};
use unskip_model::{Job, JobKey, Lane, Target, Time};

use super::{JobId, LaneId};
use crate::{Result, Store, json::Json};

pub struct StoredJob {
    pub id: JobId,
    pub job: Job,
}

pub struct LaneRecord {
    pub id: LaneId,
    pub lane: Lane,
    /// Its summaries reflect its jobs.
    pub settled: bool,
}

const SELECT_JOBS: &str = "
    SELECT job.id, target, family, backend, key, origin, name, started_at, branch, commit_id, code,
           pull_request, base_commit, url, runner, labels, gpus, exclusions, disqualified,
           reader_version
    FROM job LEFT JOIN lane ON lane.id = job.lane";

impl Store {
    pub fn job_id(&self, key: &JobKey) -> Result<Option<JobId>> {
        self.query_one("SELECT id FROM job WHERE key = ?", [key], |row| row.get(0))
    }

    pub fn job(&self, id: JobId) -> Result<Job> {
        static SQL: LazyLock<String> = LazyLock::new(|| format!("{SELECT_JOBS} WHERE job.id = ?"));
        Ok(self.db.prepare_cached(&SQL)?.query_row([id], read_job)?.job)
    }

    pub fn jobs_since(&self, since: Time) -> Result<Vec<StoredJob>> {
        self.jobs_where("started_at >= ?", [since])
    }

    pub fn newest_job_time(&self) -> Result<Option<Time>> {
        Ok(self.query_one("SELECT max(started_at) FROM job", [], |row| row.get(0))?.flatten())
    }

    pub fn jobs_of_pull_request(&self, number: u64) -> Result<Vec<StoredJob>> {
        self.jobs_where("pull_request = ?", [number.cast_signed()])
    }

    pub fn jobs_without_lane(&self) -> Result<Vec<StoredJob>> {
        self.jobs_where("job.lane IS NULL", [])
    }

    /// Oldest first, in an order that does not depend on the order of arrival.
    fn jobs_where(&self, condition: &str, params: impl Params) -> Result<Vec<StoredJob>> {
        let sql = format!("{SELECT_JOBS} WHERE {condition} ORDER BY started_at, name, key");
        self.query(&sql, params, read_job)
    }

    /// Every lane that has ever had a job, by name.
    pub fn result_lanes(&self) -> Result<Vec<LaneRecord>> {
        let sql = "SELECT id, target, family, backend, settled FROM lane ORDER BY 2, 3, 4";
        self.query(sql, [], |row| {
            let lane = Lane { target: row.get(1)?, family: row.get(2)?, backend: row.get(3)? };
            Ok(LaneRecord { id: row.get(0)?, lane, settled: row.get(4)? })
        })
    }

    /// How many jobs a lane has, and when the latest began.
    pub fn lane_activity(&self, lane: LaneId) -> Result<Option<(u32, Time)>> {
        let sql = "SELECT count(*), max(started_at) FROM job WHERE lane = ? GROUP BY lane";
        self.query_one(sql, [lane], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    pub fn move_job(&self, job: JobId, lane: Option<&Lane>) -> Result<()> {
        self.transaction(|| {
            self.unsettle_lane_of(job)?;
            let lane = lane.map(|lane| self.unsettled_lane(lane)).transpose()?;
            self.execute("UPDATE job SET lane = ? WHERE id = ?", params![lane, job])?;
            let Some(lane) = lane else { return Ok(()) };
            self.add_to_day(lane, self.job(job)?.started_at, &self.job_tests(job)?)
        })
    }

    pub(super) fn unsettle_lane_of(&self, job: JobId) -> Result<()> {
        let sql = "UPDATE lane SET settled = 0 WHERE id = (SELECT lane FROM job WHERE id = ?)";
        self.execute(sql, [job]).map(drop)
    }

    /// The id of a lane that is about to gain a job.
    pub(super) fn unsettled_lane(&self, lane: &Lane) -> Result<LaneId> {
        let name = params![lane.target, lane.family, lane.backend];
        let update = "UPDATE lane SET settled = 0
                      WHERE target = ? AND family IS ? AND backend IS ? RETURNING id";
        match self.query_one(update, name, |row| row.get(0))? {
            Some(id) => Ok(id),
            None => {
                self.insert("INSERT INTO lane (target, family, backend) VALUES (?, ?, ?)", name)
            }
        }
    }

    pub(super) fn insert_job(&self, job: &Job, lane: Option<LaneId>) -> Result<JobId> {
        self.insert(
            "INSERT INTO job VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                job.key,
                job.origin,
                job.name,
                lane,
                job.started_at,
                job.branch,
                job.commit,
                job.code,
                job.pull_request.map(u64::cast_signed),
                job.base_commit,
                job.url,
                job.runner,
                Json(&job.labels),
                Json(&job.gpus),
                Json(&job.exclusions),
                job.disqualified,
                job.reader_version,
            ],
        )
    }
}

fn read_job(row: &Row<'_>) -> rusqlite::Result<StoredJob> {
    let (family, backend) = (row.get(2)?, row.get(3)?);
    let job = Job {
        lane: row.get::<_, Option<Target>>(1)?.map(|target| Lane { target, family, backend }),
        key: row.get(4)?,
        origin: row.get(5)?,
        name: row.get(6)?,
        started_at: row.get(7)?,
        branch: row.get(8)?,
        commit: row.get(9)?,
        code: row.get(10)?,
        pull_request: row.get::<_, Option<i64>>(11)?.map(i64::cast_unsigned),
        base_commit: row.get(12)?,
        url: row.get(13)?,
        runner: row.get(14)?,
        labels: row.get::<_, Json<_>>(15)?.0,
        gpus: row.get::<_, Json<_>>(16)?.0,
        exclusions: row.get::<_, Json<_>>(17)?.0,
        disqualified: row.get(18)?,
        reader_version: row.get(19)?,
    };
    Ok(StoredJob { id: row.get(0)?, job })
}
