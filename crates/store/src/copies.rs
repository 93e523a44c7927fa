//! Copies of the database, and checks on its health.

use std::{
    fs,
    path::{Path, PathBuf},
};

use rusqlite::Connection;

use crate::{Error, Result, Store};

impl Store {
    /// Writes a consistent copy while others go on writing. `path` changes only once it is whole.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        copy(&self.db, path)
    }

    /// What SQLite finds wrong with the file: nothing, if it is whole.
    pub fn faults(&self) -> Result<Vec<String>> {
        let mut faults: Vec<String> = self.query("PRAGMA quick_check(5)", [], |row| row.get(0))?;
        faults.retain(|line| line != "ok");
        Ok(faults)
    }
}

pub(crate) fn copy(db: &Connection, path: &Path) -> Result<()> {
    let partial = beside(path, &format!(".{}.partial", std::process::id()));
    let copied = db
        .execute("VACUUM INTO ?", [partial.to_string_lossy()])
        .map_err(Error::from)
        .and_then(|_| {
            fs::rename(&partial, path)
                .map_err(|source| Error::Write { path: path.to_owned(), source })
        });
    if copied.is_err() {
        // The first error is the one worth telling.
        let _ = fs::remove_file(&partial);
    }
    copied
}

/// A file whose name is that of `path` with `suffix` added.
pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
