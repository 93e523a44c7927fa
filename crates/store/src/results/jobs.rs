//! Jobs and their lanes.

use std::sync::LazyLock;

use rusqlite::{Params, Row, params};
use unskip_model::{Branch, Code, Job, JobKey, JobOrigin, Lane, Target, Time};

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

const DAY_SECONDS: u64 = 24 * 60 * 60;

/// What [`read_job`] reads, from `job` joined with `lane`.
pub(super) const JOB_COLUMNS: &str = "
    job.id, target, family, backend, key, origin, name, started_at, branch, commit_id, code,
    pull_request, base_commit, url, runner, labels, gpus, exclusions, disqualified,
    reader_version, lifted, device, runtime, test_order, cancelled, digest";
const JOBS: &str = "job LEFT JOIN lane ON lane.id = job.lane";

impl Store {
    pub fn job_id(&self, key: &JobKey) -> Result<Option<JobId>> {
        self.query_one("SELECT id FROM job WHERE key = ?", [key], |row| row.get(0))
    }

    pub fn job(&self, id: JobId) -> Result<Job> {
        static SQL: LazyLock<String> =
            LazyLock::new(|| format!("SELECT {JOB_COLUMNS} FROM {JOBS} WHERE job.id = ?"));
        Ok(self.db.prepare_cached(&SQL)?.query_row([id], read_job)?.job)
    }

    pub fn jobs_since(&self, since: Time) -> Result<Vec<StoredJob>> {
        self.jobs_where("started_at >= ?", [since])
    }

    pub fn jobs_started_at(&self, at: Time) -> Result<Vec<StoredJob>> {
        self.jobs_where("started_at = ?", [at])
    }

    /// The job that stands here for one of another database. It has another key if one was synced and
    /// the other imported, or if they are two files of one run.
    pub fn same_execution(&self, job: &Job) -> Result<Option<JobId>> {
        if let Some(id) = self.job_id(&job.key)?.or(self.copy_of(job)?.map(|copy| copy.id)) {
            return Ok(Some(id));
        }
        let sql =
            "SELECT job.id FROM import_file JOIN job ON job.key = run WHERE import_file.job = ?";
        self.query_one(sql, [&job.key], |row| row.get(0))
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

    /// The same text as a sync stored it, for an import, and the other way round.
    pub fn copy_of(&self, job: &Job) -> Result<Option<StoredJob>> {
        let Some(digest) = &job.digest else { return Ok(None) };
        let target = |job: &Job| job.lane.as_ref().map(|lane| lane.target.clone());
        let is_copy = |StoredJob { job: other, .. }: &StoredJob| {
            let (synced, imported) =
                if job.origin == JobOrigin::Ci { (job, other) } else { (other, job) };
            (synced.origin, imported.origin) == (JobOrigin::Ci, JobOrigin::Import)
            && (target(synced), &synced.branch) == (target(imported), &imported.branch)
            // `--at` can say that it is another job, and `--commit` can know what GitHub does not.
            && synced.started_at.unix().abs_diff(imported.started_at.unix()) < DAY_SECONDS
            && (synced.code != Code::Other || synced.commit.is_some())
        };
        Ok(self.jobs_where("digest = ?", [digest])?.into_iter().find(is_copy))
    }

    pub fn set_job_key(&self, job: JobId, key: &JobKey) -> Result<()> {
        self.execute("UPDATE job SET key = ? WHERE id = ?", params![key, job])
    }

    /// Those whose commit a user named, and was not the branch's own when it was last looked up.
    pub fn jobs_off_branch(&self, branch: &Branch) -> Result<Vec<StoredJob>> {
        self.jobs_where("origin != 'ci' AND code != 'branch' AND branch = ?", [branch])
    }

    /// Trials on CI whose catalog edits git has yet to show.
    pub fn jobs_with_unread_edits(&self) -> Result<Vec<StoredJob>> {
        self.jobs_where("code = 'catalog_edits' AND lifted IS NULL", [])
    }

    /// Oldest first, in an order that does not depend on the order of arrival.
    fn jobs_where(&self, condition: &str, params: impl Params) -> Result<Vec<StoredJob>> {
        let sql = format!(
            "SELECT {JOB_COLUMNS} FROM {JOBS} WHERE {condition} ORDER BY started_at, name, key"
        );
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

    /// Changes what is known about the stored job of the same key. Its attempts stay.
    pub fn update_job(&self, job: &Job) -> Result<()> {
        self.transaction(|| {
            let Some(id) = self.job_id(&job.key)? else { return Ok(()) };
            self.unsettle_lane_of(id)?;
            let lane = job.lane.as_ref().map(|lane| self.unsettled_lane(lane)).transpose()?;
            self.write_job(job, lane)?;
            let Some(lane) = lane else { return Ok(()) };
            self.add_to_day(lane, job.started_at, &self.job_tests(id)?)
        })
    }

    pub(crate) fn unsettle_lane_of(&self, job: JobId) -> Result<()> {
        let sql = "UPDATE lane SET settled = 0 WHERE id = (SELECT lane FROM job WHERE id = ?)";
        self.execute(sql, [job])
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

    /// A job that has the same key gives it its id.
    pub(super) fn write_job(&self, job: &Job, lane: Option<LaneId>) -> Result<JobId> {
        const COLUMNS: &str = "key, origin, name, lane, started_at, branch, commit_id, code,
            pull_request, base_commit, url, runner, labels, gpus, exclusions, disqualified,
            reader_version, lifted, device, runtime, test_order, cancelled, digest";
        const VALUES: &str = "?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15,
            ?16, ?17, ?18, ?19, ?20, ?21, ?22, ?23";
        let sql = format!(
            "INSERT INTO job ({COLUMNS}) VALUES ({VALUES})
             ON CONFLICT (key) DO UPDATE SET ({COLUMNS}) = ({VALUES}) RETURNING id"
        );
        let values = params![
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
            job.lifted.as_ref().map(Json),
            job.device,
            job.runtime,
            job.order,
            job.cancelled,
            job.digest,
        ];
        Ok(self.db.prepare_cached(&sql)?.query_row(values, |row| row.get(0))?)
    }
}

pub(super) fn read_job(row: &Row<'_>) -> rusqlite::Result<StoredJob> {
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
        lifted: row.get::<_, Option<Json<_>>>(20)?.map(|lifted| lifted.0),
        device: row.get(21)?,
        runtime: row.get(22)?,
        order: row.get(23)?,
        cancelled: row.get(24)?,
        digest: row.get(25)?,
    };
    Ok(StoredJob { id: row.get(0)?, job })
}
