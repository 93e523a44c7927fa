//! A backup that is being read. It is copied first, so that an upgrade leaves the original as it is.

use std::{
    collections::BTreeSet,
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use tempfile::TempDir;
use unskip_git::Repository;
use unskip_model::Time;
use unskip_store::{Inspector, Store, beside, records};

use super::files::draft_beside;
use crate::{Error, Project, Result};

pub(crate) struct WorkingCopy {
    pub store: Store,
    original: PathBuf,
    _folder: TempDir,
}

/// Writes into the database what a copy of it is recognised by.
pub(crate) fn note_origin(Project { store, repo, branch, marks, .. }: &Project) -> Result<()> {
    let head = repo.branch_head(branch)?;
    let oldest = head.map(|head| repo.first_parents(None, &head)).transpose()?.unwrap_or_default();
    let name = repo.root().file_name().unwrap_or_default().to_string_lossy();
    store.put(
        records::backup_origin(),
        &oldest.first().map(|oldest| (name.into(), oldest.clone())),
    )?;
    // A backup is handed on from machine to machine, and is known to each.
    Ok(store.update(records::backup_marks(), |all| all.extend(marks.iter().cloned()))?)
}

impl WorkingCopy {
    pub fn of(original: &Path, database: &Path) -> Result<Self> {
        // Before a file of any size is copied.
        let mut start = Vec::new();
        let read = fs::File::open(original).and_then(|it| it.take(16).read_to_end(&mut start));
        if read.is_ok() && start != b"SQLite format 3\0" {
            return Err(unusable(original, "it is damaged, or it is not a database"));
        }
        let (folder, draft) = draft_beside(database)?;
        // The latest writes to a database that is in use, or whose program was killed, are in its journal.
        for suffix in ["", "-wal"].into_iter().filter(|it| beside(original, it).exists()) {
            fs::copy(beside(original, suffix), beside(&draft, suffix)).map_err(|error| {
                Error::unavailable(format!("cannot copy {}: {error}", original.display()))
            })?;
        }
        let store = Store::open(&draft).map_err(|error| unusable(original, &error.to_string()))?;
        Ok(Self { store, original: original.to_owned(), _folder: folder })
    }

    pub fn require_whole(self) -> Result<Self> {
        match self.store.faults().unwrap_or_else(|error| vec![error.to_string()]).first() {
            Some(fault) => Err(unusable(&self.original, fault)),
            None => Ok(self),
        }
    }

    pub fn require_repository(&self, repo: &Repository, marks: &BTreeSet<String>) -> Result<()> {
        let theirs = self.store.get(records::backup_marks())?.unwrap_or_default();
        if !theirs.is_disjoint(marks) {
            return Ok(());
        }
        let origin = self.store.get(records::backup_origin())?.flatten();
        let mut commits = Inspector::at(self.store.path())?.commits()?;
        commits.extend(origin.map(|(_, oldest)| oldest));
        let line = repo.line_of(&repo.likely_default_branch())?;
        // An older Unskip left no marks, and a shallow clone may have none of its commits.
        let cannot_tell =
            commits.is_empty() || (theirs.is_empty() && !repo.shallow_boundary()?.is_empty());
        if cannot_tell || commits.iter().any(|commit| line.contains(commit)) {
            return Ok(());
        }
        Err(Error::input(format!(
            "{} is a backup of another repository: it shares no origin and no commit with this clone",
            self.original.display()
        ))
        .with_hint(
            "If it is the same one, fetch its whole history. To use the file all the same, name a copy with --db.",
        ))
    }

    /// Puts it in the place of `database`, and says where the file that was there is kept.
    pub fn put_in_place(self, database: &Path, now: Time) -> Result<Option<PathBuf>> {
        let Self { store, _folder, .. } = self;
        let draft = store.path().to_owned();
        drop(store);
        let aside = set_aside(database, now)?;
        fs::rename(draft, database).map_err(|error| Error::writing(database, &error))?;
        Ok(Some(aside).filter(|aside| aside.exists()))
    }
}

fn unusable(file: &Path, cause: &str) -> Error {
    Error::input(format!("{} cannot be restored: {cause}", file.display()))
}

pub fn set_aside(database: &Path, now: Time) -> Result<PathBuf> {
    let mut aside = beside(database, &format!(".before-{}", now.date()));
    while aside.exists() {
        aside = beside(&aside, "+");
    }
    // A journal left behind would be applied to the restored file.
    for suffix in ["-wal", "-shm", ""] {
        let part = beside(database, suffix);
        if part.exists() {
            fs::rename(&part, beside(&aside, suffix))
                .map_err(|error| Error::writing(&aside, &error))?;
        }
    }
    Ok(aside)
}
