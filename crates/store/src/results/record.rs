//! Adding a job.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use roaring::RoaringBitmap;
use rusqlite::params;
use unskip_model::{Attempt, Job, JobOrigin, Outcome};
use unskip_secrets::scrub_name;

use super::{JobId, JobTests, TestId, encoding::Set, sets::SET_COLUMNS};
use crate::{Result, Store};

impl Store {
    /// Stores a job whole, in place of any that has its key. Triagers' rulings on that one stay.
    pub fn add_job(&self, job: &Job, attempts: &[Attempt]) -> Result<()> {
        self.transaction(|| {
            let earlier = self.job_id(&job.key)?;
            earlier.map_or(Ok(()), |id| self.forget_attempts(id))?;
            let lane = job.lane.as_ref().map(|lane| self.unsettled_lane(lane)).transpose()?;
            let id = self.write_job(job, lane)?;
            let tests = self.register_tests(attempts)?;
            let attempts = || tests.iter().copied().zip(attempts);

            let sets = sort_into_sets(attempts(), job.origin);
            self.insert_sets(id, &sets)?;
            for (position, (test, attempt)) in (0..).zip(attempts()) {
                if sets.detailed.contains(test) {
                    self.insert_attempt(id, test, position, attempt)?;
                }
            }
            if let Some(lane) = lane {
                if earlier.is_none() {
                    self.add_durations(lane, attempts())?;
                }
                self.add_to_day(lane, job.started_at, &sets)?;
            }
            Ok(())
        })
    }

    fn forget_attempts(&self, job: JobId) -> Result<()> {
        self.unsettle_lane_of(job)?;
        // A summary's fingerprint names its jobs, and would not notice that one has changed.
        let sql = "UPDATE summary SET fingerprint = NULL
                   WHERE lane = (SELECT lane FROM job WHERE id = ?) AND fingerprint IS NOT NULL";
        self.execute(sql, [job])?;
        for table in ["attempt", "job_tests", "job_excuses"] {
            self.execute(&format!("DELETE FROM {table} WHERE job = ?"), [job])?;
        }
        Ok(())
    }

    /// The id of each attempt's test.
    fn register_tests(&self, attempts: &[Attempt]) -> Result<Vec<TestId>> {
        /// A look-up costs about as much as scanning so many rows.
        const ROWS_PER_LOOKUP: usize = 8;

        let mut known: HashMap<&str, Option<(TestId, bool)>, RandomState> =
            attempts.iter().map(|attempt| (attempt.test.as_str(), None)).collect();
        let sql = "SELECT coalesce(max(id), 0) FROM test";
        let stored: TestId = self.query_one(sql, [], |row| row.get(0))?.unwrap_or(0);
        if stored as usize > known.len() * ROWS_PER_LOOKUP {
            for (name, slot) in &mut known {
                let sql = "SELECT id, reported FROM test WHERE name = ?";
                *slot = self.query_one(sql, [name], |row| row.try_into())?;
            }
        } else {
            self.query("SELECT name, id, reported FROM test", [], |row| {
                if let Some(slot) = known.get_mut(row.get_ref(0)?.as_str()?) {
                    *slot = Some((row.get(1)?, row.get(2)?));
                }
                Ok(())
            })?;
        }

        let mut upsert = self.db.prepare_cached(
            "INSERT INTO test (name, reported) VALUES (?, ?)
             ON CONFLICT (name) DO UPDATE SET reported = 1 RETURNING id",
        )?;
        let register = |attempt: &Attempt| {
            let reported = !attempt.disabled;
            let slot = known.get_mut(attempt.test.as_str());
            if let Some(&mut Some((id, was_reported))) = slot
                && (was_reported || !reported)
            {
                return Ok(id);
            }
            let id =
                upsert.query_row(params![scrub_name(&attempt.test), reported], |row| row.get(0))?;
            if let Some(slot) = slot {
                *slot = Some((id, reported));
            }
            Ok(id)
        };
        attempts.iter().map(register).collect()
    }

    fn insert_sets(&self, job: JobId, sets: &JobTests) -> Result<()> {
        let JobTests { passed, failed, mixed, skipped, not_run, disabled, detailed } = sets;
        self.execute(
            &format!("INSERT INTO job_tests (job, {SET_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"),
            params![
                job,
                Set(passed),
                Set(failed),
                Set(mixed),
                Set(skipped),
                Set(not_run),
                Set(disabled),
                Set(detailed)
            ],
        )
    }
}

fn sort_into_sets<'a>(
    attempts: impl Iterator<Item = (TestId, &'a Attempt)>,
    origin: JobOrigin,
) -> JobTests {
    let mut sets = JobTests::default();
    let (mut all, mut enabled) = (RoaringBitmap::new(), RoaringBitmap::new());
    for (test, attempt) in attempts {
        let repeated = !all.insert(test);
        if repeated || origin == JobOrigin::Local || !fits_in_a_set(attempt) {
            sets.detailed.insert(test);
        }
        if !attempt.disabled {
            enabled.insert(test);
        }
        match attempt.outcome {
            Outcome::Pass => sets.passed.insert(test),
            Outcome::Skip => sets.skipped.insert(test),
            outcome if outcome.is_failure() => sets.failed.insert(test),
            _ => sets.not_run.insert(test),
        };
    }
    let ran = &sets.passed | &sets.failed;
    sets.mixed = &sets.passed & &sets.failed;
    sets.passed -= &sets.mixed;
    sets.failed -= &sets.mixed;
    sets.skipped -= &ran;
    sets.not_run -= &ran | &sets.skipped;
    sets.disabled = all - enabled - ran;
    sets
}

fn fits_in_a_set(attempt: &Attempt) -> bool {
    attempt.attempt == 1
        && attempt.failure.is_none()
        && matches!(attempt.outcome, Outcome::Pass | Outcome::Skip | Outcome::NotRun)
}
