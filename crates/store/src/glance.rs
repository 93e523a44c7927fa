//! A look at a database that is not this project's own, or not yet.

use std::path::Path;

use rusqlite::{Connection, ErrorCode, OpenFlags, types::FromSql};
use unskip_model::{CommitId, DecisionId, JobKey};

use crate::{Error, Result, database::BUSY_TIMEOUT, schema};

/// It neither upgrades nor changes the file, so it asks only what every format can answer.
pub struct Glance(Connection);

impl Glance {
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

    pub fn decisions(&self) -> Result<Vec<DecisionId>> {
        self.column("SELECT id FROM decision")
    }

    pub fn jobs(&self) -> Result<Vec<JobKey>> {
        self.column("SELECT key FROM job")
    }

    pub fn has_document(&self, name: &str) -> Result<bool> {
        Ok(self.0.prepare("SELECT 1 FROM document WHERE name = ?")?.exists([name])?)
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
