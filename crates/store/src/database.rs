//! Opening, transactions, and the queries that every area is made of.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{
    Connection, ErrorCode, Params, Row, Transaction, TransactionBehavior, config::DbConfig,
};

use crate::{Error, Result, copies, schema};

/// The window and the command line may write at once; each waits this long for the other.
pub(crate) const BUSY_TIMEOUT: Duration = Duration::from_secs(60);
/// Long enough for a command that only reads to finish.
const CLOSING_TIMEOUT: Duration = Duration::from_secs(2);

/// One connection to a project's database.
pub struct Store {
    pub(crate) db: Connection,
    path: PathBuf,
    inode: Option<u64>,
    is_new: bool,
}

impl Store {
    /// Opens the database, making it or bringing its schema up to date as needed.
    pub fn open(path: &Path) -> Result<Self> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)
                .map_err(|source| Error::Write { path: folder.to_owned(), source })?;
        }
        let mut db = Connection::open(path)?;
        db.busy_timeout(BUSY_TIMEOUT)?;
        // Otherwise a query on a table with a partial index is compiled again for each new value.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        let is_new = schema::prepare(&mut db, path)? == 0;
        db.pragma_update(None, "foreign_keys", true)?;
        db.set_prepared_statement_cache_capacity(64);
        Ok(Self { db, path: path.to_owned(), inode: inode(path), is_new })
    }

    /// Keeps every other program out until it is dropped, so that the file can then be moved.
    pub fn alone(self) -> Result<Self> {
        self.db.busy_timeout(CLOSING_TIMEOUT)?;
        match self.db.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT") {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {
                Err(Error::InUse)
            }
            locked => Ok(locked.map(|()| self)?),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it was made as it was opened.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// False once its file has been deleted, replaced, or upgraded by a newer Unskip.
    pub fn is_current(&self) -> bool {
        inode(&self.path) == self.inode && schema::is_latest(&self.db)
    }

    /// Runs `work` as one transaction. Called within another, it becomes part of that one.
    pub fn transaction<T, E: From<Error>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        // A deferred transaction that starts to write fails at once, ignoring the busy timeout.
        self.within(TransactionBehavior::Immediate, work)
    }

    /// Runs reads on one view of the database, without waiting for writers. Each read would
    /// otherwise take and release a file lock of its own.
    pub fn reading<T, E: From<Error>>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.within(TransactionBehavior::Deferred, work)
    }

    fn within<T, E: From<Error>>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        if !self.db.is_autocommit() {
            return work();
        }
        let transaction = Transaction::new_unchecked(&self.db, behavior).map_err(Error::from)?;
        let value = work()?;
        transaction.commit().map_err(Error::from)?;
        Ok(value)
    }

    /// Fails at once where `write` would wait for another writer.
    pub fn without_waiting(&self, write: impl FnOnce() -> Result<()>) -> Result<()> {
        self.db.busy_timeout(Duration::ZERO)?;
        let written = write();
        self.db.busy_timeout(BUSY_TIMEOUT)?;
        written
    }

    /// A number that changes whenever another connection commits.
    pub fn revision(&self) -> Result<i64> {
        Ok(self.db.pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    /// Writes a consistent copy while others go on writing. `path` changes only once it is whole.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        let _lock = copies::lock(self.path())?;
        copies::copy(&self.db, path)
    }

    /// What SQLite finds wrong with the file: nothing, if it is whole.
    pub fn faults(&self) -> Result<Vec<String>> {
        let mut faults: Vec<String> = self.query("PRAGMA quick_check(5)", [], |row| row.get(0))?;
        faults.retain(|line| line != "ok");
        Ok(faults)
    }

    pub(crate) fn execute(&self, sql: &str, params: impl Params) -> Result<()> {
        self.change(sql, params).map(drop)
    }

    /// The same, and says how many rows it changed.
    pub(crate) fn change(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.db.prepare_cached(sql)?.execute(params)?)
    }

    pub(crate) fn query<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.db.prepare_cached(sql)?;
        Ok(statement.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
    }

    /// The first row, if there is one.
    pub(crate) fn query_one<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        let mut statement = self.db.prepare_cached(sql)?;
        Ok(statement.query_map(params, read)?.next().transpose()?)
    }
}

/// Only Unix lets an open database be deleted or replaced.
fn inode(path: &Path) -> Option<u64> {
    #[cfg(unix)]
    return path.metadata().ok().map(|file| std::os::unix::fs::MetadataExt::ino(&file));
    #[cfg(not(unix))]
    path.exists().then_some(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records;

    #[test]
    fn a_transaction_that_fills_the_disk_stores_nothing_and_can_be_repeated() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("unskip.db")).unwrap();
        let allow = |pages: u32| store.db.pragma_update(None, "max_page_count", pages).unwrap();
        let save = || {
            store.transaction(|| {
                store.put(records::scrubbed(), &1)?;
                store.put(records::window("large"), &"x".repeat(1 << 20))
            })
        };

        allow(1);
        assert!(matches!(save(), Err(Error::DiskFull)));
        assert_eq!(store.get(records::scrubbed()).unwrap(), None);
        allow(10_000);
        save().unwrap();
        assert_eq!(store.get(records::scrubbed()).unwrap(), Some(1));
    }
}
