//! Copies of the database: for a teammate, and against damage.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;
use tempfile::TempDir;
use ts_rs::TS;
use unskip_git::Repository;
use unskip_model::{CommitId, Time};
use unskip_store::{Store, beside};

use crate::{
    Environment, Error, OpenOptions, Project, Result, Task,
    privacy::{self, Audience},
    project,
};

const AUTOMATIC_SUFFIX: &str = ".backup";
const LAST_AUTOMATIC: &str = "backup/last";
const ORIGIN: &str = "backup/origin";

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export)]
pub struct Backup {
    pub file: PathBuf,
    pub bytes: u64,
    pub holds_jira_text: bool,
    pub holds_reasons: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export)]
pub struct Restored {
    pub from: PathBuf,
    /// Where the database that was there has been kept.
    pub set_aside: Option<PathBuf>,
    /// Its decisions that the backup lacked, and that were carried over.
    pub decisions_kept: usize,
}

/// Writes a consistent copy, with no more in it than its audience may read.
pub fn backup(project: &Project, file: &Path, audience: Audience, task: &Task) -> Result<Backup> {
    if same_file(file, project.database()) {
        return Err(Error::input(format!("{} is the database itself", file.display())));
    }
    let (_folder, draft) = draft_beside(file)?;
    note_origin(project)?;
    project.store.copy_to(&draft)?;
    privacy::prepare_copy(&draft, audience)?;
    let bytes = fs::metadata(&draft).map_err(|error| Error::writing(file, &error))?.len();
    task.check()?;
    fs::rename(draft, file).map_err(|error| Error::writing(file, &error))?;
    Ok(Backup {
        file: file.to_owned(),
        bytes,
        holds_jira_text: audience.reads_tickets(),
        holds_reasons: audience.reads_reasons(),
    })
}

/// Renews the copy beside the database, at most once a day.
pub(crate) fn keep_backup(project: &Project) -> Result<()> {
    let last: Option<Time> = project.store.document(LAST_AUTOMATIC)?;
    if last.is_none_or(|last| project.now().days_since(last) >= 1) {
        project.store.copy_to(&beside(project.database(), AUTOMATIC_SUFFIX))?;
        project.store.save_document(LAST_AUTOMATIC, &project.now())?;
    }
    Ok(())
}

/// Makes `file`, or else the automatic backup, the project's database. The old one is never deleted.
pub fn restore(
    options: &OpenOptions,
    env: &Environment,
    file: Option<&Path>,
    task: &Task,
) -> Result<Restored> {
    let database = project::database_path(options, env)?;
    let from = file.map_or_else(|| beside(&database, AUTOMATIC_SUFFIX), Path::to_owned);
    if !fs::metadata(&from).is_ok_and(|file| file.is_file() && file.len() > 0) {
        return Err(Error::input(format!("there is no backup at {}", from.display()))
            .with_hint("Name a file that `unskip backup` wrote."));
    }

    let (_folder, draft) = draft_beside(&database)?;
    fs::copy(&from, &draft).map_err(|error| Error::reading(&from, &error))?;
    let unusable =
        |cause: String| Error::input(format!("{} cannot be restored: {cause}", from.display()));
    let restored = Store::open(&draft).map_err(|error| unusable(error.to_string()))?;
    if file.is_some() {
        check_origin(&restored, options, &from)?;
    }
    if let Some(fault) = restored.faults().map_err(|error| unusable(error.to_string()))?.pop() {
        return Err(unusable(fault));
    }

    task.check()?;
    let mut outcome = Restored { from: from.clone(), set_aside: None, decisions_kept: 0 };
    if database.exists() {
        // A damaged database may well have lost them; the file is kept either way.
        let decisions = Store::open(&database).and_then(|old| old.decisions()).unwrap_or_default();
        outcome.decisions_kept = restored.add_decisions(&decisions)?;
        outcome.set_aside = Some(set_aside(&database, env.now())?);
    }
    drop(restored);
    fs::rename(draft, &database).map_err(|error| Error::writing(&database, &error))?;
    Ok(outcome)
}

/// The oldest commit that a clone has is in every full clone of its repository.
fn note_origin(project: &Project) -> Result<()> {
    let Some(head) = project.repo.branch_head(&project.branch)? else { return Ok(()) };
    let oldest = project.repo.first_parents(None, &head)?.into_iter().next();
    Ok(project.store.save_document(ORIGIN, &(project.name(), oldest.unwrap_or(head)))?)
}

fn check_origin(backup: &Store, options: &OpenOptions, file: &Path) -> Result<()> {
    let origin: Option<(String, CommitId)> = backup.document(ORIGIN).unwrap_or_default();
    let Some((name, commit)) = origin else { return Ok(()) };
    let repo = Repository::discover(&options.dir)?;
    if repo.resolve(&commit)?.is_some() || !repo.shallow_boundary()?.is_empty() {
        return Ok(());
    }
    let (file, commit) = (file.display(), commit.short());
    Err(Error::input(format!(
        "{file} is a backup of another repository: this clone lacks commit {commit} of {name}"
    ))
    .with_hint(
        "If it is the same one, fetch. To use the file all the same, name a copy with --db.",
    ))
}

pub(crate) fn set_aside(database: &Path, now: Time) -> Result<PathBuf> {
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

/// A draft has a folder to itself, which takes its journal and its lock away with it.
fn draft_beside(file: &Path) -> Result<(TempDir, PathBuf)> {
    let folder =
        file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let own = fs::create_dir_all(folder)
        .and_then(|()| TempDir::new_in(folder))
        .map_err(|error| Error::writing(file, &error))?;
    let draft = own.path().join("draft.db");
    Ok((own, draft))
}

fn same_file(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}
