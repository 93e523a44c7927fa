//! Attempts that are rows, and the way back from sets to attempts.

use std::io::Read;

use flate2::{
    Compression,
    read::{DeflateDecoder, DeflateEncoder},
};
use roaring::RoaringBitmap;
use rusqlite::{
    ToSql, params,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};
use unskip_model::{Attempt, Failure, Outcome, TestName};
use unskip_secrets::{scrub, scrub_derived};

use super::{JobId, JobTests, TestId};
use crate::{Result, Store};

pub struct StoredAttempt {
    pub test: TestId,
    pub attempt: Attempt,
}

/// An attempt that failed, without its excerpt.
pub struct FailureRow {
    pub test: TestId,
    pub outcome: Outcome,
    pub signature: Option<String>,
}

impl Store {
    /// A job's attempts of `tests`: first those in sets, then the rows in the report's order.
    pub fn attempts(&self, job: JobId, tests: &RoaringBitmap) -> Result<Vec<StoredAttempt>> {
        self.attempts_in(job, &self.job_tests_among(job, tests)?, tests)
    }

    /// The same, for a job whose sets are at hand.
    pub fn attempts_in(
        &self,
        job: JobId,
        sets: &JobTests,
        tests: &RoaringBitmap,
    ) -> Result<Vec<StoredAttempt>> {
        let (mut attempts, mut rows) = (Vec::new(), Vec::new());
        for test in sets.listed(tests) {
            let name = self.test_name(test)?;
            if sets.detailed.contains(test) {
                rows.extend(self.attempt_rows(job, test, &name)?);
            } else {
                attempts.push(StoredAttempt { test, attempt: attempt_in(sets, test, name) });
            }
        }
        rows.sort_by_key(|(position, _)| *position);
        attempts.extend(rows.into_iter().map(|(_, attempt)| attempt));
        Ok(attempts)
    }

    /// Of a local run, all of whose attempts are rows.
    pub fn attempt_count(&self, job: JobId) -> Result<usize> {
        let mut select = self.db.prepare_cached("SELECT count(*) FROM attempt WHERE job = ?")?;
        Ok(select.query_row([job], |row| row.get::<_, u32>(0))? as usize)
    }

    /// The failed attempts of a job, or of one of its tests.
    pub fn failures(&self, job: JobId, test: Option<TestId>) -> Result<Vec<FailureRow>> {
        let mut rows = self.query(
            "SELECT test, outcome, signature.text FROM attempt
             LEFT JOIN signature ON signature.id = attempt.signature
             WHERE job = ? AND test BETWEEN ? AND ? ORDER BY test, position",
            params![job, test.unwrap_or(0), test.unwrap_or(TestId::MAX)],
            |row| {
                Ok(FailureRow { test: row.get(0)?, outcome: row.get(1)?, signature: row.get(2)? })
            },
        )?;
        rows.retain(|row| row.outcome.is_failure());
        Ok(rows)
    }

    fn attempt_rows(
        &self,
        job: JobId,
        test: TestId,
        name: &TestName,
    ) -> Result<Vec<(u32, StoredAttempt)>> {
        let sql = "SELECT position, attempt, outcome, duration_ms, disabled, text, deflated
                   FROM attempt
                   LEFT JOIN signature ON signature.id = attempt.signature
                   LEFT JOIN excerpt ON excerpt.id = attempt.excerpt
                   WHERE job = ? AND test = ?";
        self.query(sql, params![job, test], |row| {
            let excerpt: Option<Deflated<String>> = row.get(6)?;
            let failure = excerpt.zip(row.get::<_, Option<String>>(5)?);
            let attempt = Attempt {
                test: name.clone(),
                attempt: row.get(1)?,
                outcome: row.get(2)?,
                duration_ms: row.get(3)?,
                disabled: row.get(4)?,
                failure: failure
                    .map(|(excerpt, signature)| Failure { excerpt: excerpt.0, signature }),
            };
            Ok((row.get(0)?, StoredAttempt { test, attempt }))
        })
    }

    pub(super) fn insert_attempt(
        &self,
        job: JobId,
        test: TestId,
        position: u32,
        attempt: &Attempt,
    ) -> Result<()> {
        let Attempt { attempt, outcome, duration_ms, disabled, failure, .. } = attempt;
        let (signature, excerpt) =
            failure.as_ref().map(|failure| self.insert_failure(failure)).transpose()?.unzip();
        self.execute(
            "INSERT INTO attempt VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                job,
                test,
                position,
                attempt,
                outcome,
                duration_ms,
                disabled,
                signature,
                excerpt
            ],
        )
    }

    /// The ids of its signature and its excerpt.
    fn insert_failure(&self, failure: &Failure) -> Result<(i64, i64)> {
        // A database of an older release, as it is merged, may still hold a secret.
        let excerpt = scrub(&failure.excerpt);
        let source = if excerpt == failure.excerpt { "" } else { &failure.excerpt };
        let text = scrub_derived(&failure.signature, source);
        let select = "SELECT id FROM signature WHERE text = ?";
        let signature = match self.query_one(select, [&text], |row| row.get(0))? {
            Some(id) => id,
            None => self.insert("INSERT INTO signature (text) VALUES (?)", [&text])?,
        };
        let excerpt = Deflated(&*excerpt);
        Ok((signature, self.insert("INSERT INTO excerpt (deflated) VALUES (?)", [excerpt])?))
    }

    pub(super) fn insert(&self, sql: &str, params: impl rusqlite::Params) -> Result<i64> {
        Ok(self.db.prepare_cached(sql)?.insert(params)?)
    }
}

fn attempt_in(sets: &JobTests, test: TestId, name: TestName) -> Attempt {
    let outcome = if sets.passed.contains(test) {
        Outcome::Pass
    } else if sets.skipped.contains(test) {
        Outcome::Skip
    } else {
        Outcome::NotRun
    };
    Attempt { disabled: sets.disabled.contains(test), ..Attempt::new(name, outcome) }
}

/// A column of compressed text.
pub(crate) struct Deflated<T>(pub T);

impl ToSql for Deflated<&str> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let mut bytes = Vec::new();
        DeflateEncoder::new(self.0.as_bytes(), Compression::default())
            .read_to_end(&mut bytes)
            .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
        Ok(bytes.into())
    }
}

impl FromSql for Deflated<String> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        std::io::read_to_string(DeflateDecoder::new(value.as_blob()?))
            .map(Self)
            .map_err(FromSqlError::other)
    }
}
