//! Writing a file that the user names. It must never cost them a database.

use std::{
    fs,
    path::{Path, PathBuf},
};

use tempfile::TempDir;
use unskip_store::is_database;

use crate::{Error, Result};

/// What SQLite keeps beside a database, and reads as part of it.
const JOURNALS: [&str; 3] = ["-wal", "-shm", "-journal"];

pub fn write_file(path: &Path, content: &str) -> Result<()> {
    refuse_database(path)?;
    fs::write(path, content).map_err(|error| Error::writing(path, &error))
}

pub(crate) fn refuse_database(path: &Path) -> Result<()> {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = real.to_string_lossy();
    let mut owners = JOURNALS.iter().filter_map(|suffix| name.strip_suffix(suffix));
    if is_database(path) || owners.any(|owner| is_database(owner.as_ref())) {
        return Err(Error::input(format!(
            "{} is a database, so it was left as it is",
            path.display()
        ))
        .with_hint("Name another file."));
    }
    Ok(())
}

/// A draft has a folder to itself, which takes its journal and its lock away with it.
pub(crate) fn draft_beside(file: &Path) -> Result<(TempDir, PathBuf)> {
    let folder =
        file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let own = fs::create_dir_all(folder)
        .and_then(|()| TempDir::new_in(folder))
        .map_err(|error| Error::writing(file, &error))?;
    let draft = own.path().join("draft.db");
    Ok((own, draft))
}
