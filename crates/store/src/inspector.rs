//! A look at a database that is not this project's own, or not yet.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use rusqlite::{Connection, ErrorCode, OpenFlags, types::FromSql};
use serde::de::DeserializeOwned;
use unskip_model::CommitId;

use crate::{Error, Result, database::BUSY_TIMEOUT, records::Record, schema};

/// It neither upgrades nor changes the file, so it asks only what every format can answer.
pub struct Inspector(Connection);

/// What a database holds that git cannot give again.
pub struct Contents {
    decisions_and_rulings: HashSet<String>,
    ci_jobs: HashSet<String>,
    ci_digests: HashSet<String>,
    /// By key, with the digest of the report.
    other_jobs: HashMap<String, Option<String>>,
}

impl Contents {
    pub fn has_all_of(&self, other: &Self) -> bool {
        self.has_work_of(other) && self.ci_jobs.is_superset(&other.ci_jobs)
    }

    pub fn ci_jobs_beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a String> {
        self.ci_jobs.difference(&other.ci_jobs)
    }

    /// Leaves out CI's jobs, which a sync can fetch again for a while.
    pub fn has_work_of(&self, other: &Self) -> bool {
        // An imported log becomes CI's job once a sync has found it.
        let has = |(key, digest): (&String, &Option<String>)| {
            self.other_jobs.contains_key(key)
                || digest.as_ref().is_some_and(|it| self.ci_digests.contains(it))
        };
        self.decisions_and_rulings.is_superset(&other.decisions_and_rulings)
            && other.other_jobs.iter().all(has)
    }
}

impl Inspector {
    pub fn at(path: &Path) -> Result<Self> {
        let db = open_existing(path)?;
        db.busy_timeout(BUSY_TIMEOUT)?;
        if schema::is_ours(&db)? { Ok(Self(db)) } else { Err(Error::Foreign) }
    }

    /// The commit up to which each branch has been read; failing those, the commits of jobs.
    pub fn heads(&self) -> Result<Vec<CommitId>> {
        self.column(
            "SELECT head FROM history_branch UNION SELECT commit_id FROM job
             WHERE commit_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM history_branch)",
        )
    }

    /// Every commit that it knows to be its repository's own.
    pub fn commits(&self) -> Result<Vec<CommitId>> {
        self.column(
            "SELECT head FROM history_branch
             UNION SELECT id FROM history_commit WHERE NOT imported
             UNION SELECT commit_id FROM job WHERE commit_id IS NOT NULL AND code = 'branch'",
        )
    }

    pub fn contents(&self) -> Result<Contents> {
        let set = |sql: &str| self.column(sql).map(HashSet::from_iter);
        let has_digests = self.0.column_exists(None::<&str>, "job", "digest")?;
        let digest = if has_digests { "digest" } else { "NULL" };
        let mut others =
            self.0.prepare(&format!("SELECT key, {digest} FROM job WHERE origin != 'ci'"))?;
        let other_jobs = others.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(Contents {
            decisions_and_rulings: set(
                "SELECT id FROM decision UNION SELECT concat(at, author, set_aside) FROM ruling",
            )?,
            ci_jobs: set("SELECT key FROM job WHERE origin = 'ci'")?,
            ci_digests: set(&format!(
                "SELECT {digest} FROM job WHERE origin = 'ci' AND {digest} IS NOT NULL"
            ))?,
            other_jobs: other_jobs.collect::<rusqlite::Result<_>>()?,
        })
    }

    /// The decisions and rulings that have a reason.
    pub fn with_reasons(&self) -> Result<HashSet<String>> {
        let sql = "SELECT id FROM decision WHERE reason != ''
                   UNION SELECT concat(at, author, set_aside) FROM ruling WHERE reason != ''";
        self.column(sql).map(HashSet::from_iter)
    }

    pub fn has_ticket_text(&self) -> Result<bool> {
        Ok(self.0.prepare("SELECT 1 FROM ticket_passage")?.exists([])?)
    }

    pub fn get<T: DeserializeOwned>(&self, record: Record<T>) -> Result<Option<T>> {
        record.read(&self.0)
    }

    fn column<T: FromSql>(&self, sql: &str) -> Result<Vec<T>> {
        let mut statement = self.0.prepare(sql)?;
        Ok(statement.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
    }
}

/// Whether the file is any program's SQLite database, whole or damaged.
pub fn is_database(path: &Path) -> bool {
    // SQLite is asked, since to open and close the file here would drop this process's locks on it.
    let read = || open_existing(path)?.pragma_query(None, "schema_version", |_| Ok(()));
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 1)
        && read()
            .err()
            .and_then(|error| error.sqlite_error_code())
            .is_none_or(|code| !matches!(code, ErrorCode::NotADatabase | ErrorCode::CannotOpen))
}

/// Not read-only, because such a connection leaves its journal's files behind.
fn open_existing(path: &Path) -> rusqlite::Result<Connection> {
    Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)
}
