//! The daily copies beside the database. None is dropped while it holds what the database lacks.

use std::{
    fs,
    path::{Path, PathBuf},
};

use unskip_model::Time;
use unskip_store::{Glance, Prefer, Store, beside};

use super::copy::{WorkingCopy, note_origin, set_aside};
use crate::{
    Error, ErrorKind, Project, Result,
    project::news::{self, News},
};

const GENERATIONS: usize = 5;
/// When the newest was made. A database without it is not the one that they are copies of.
const LAST: &str = "backup/last";

/// Their places, newest first.
fn places(database: &Path) -> Vec<PathBuf> {
    let older = (1..GENERATIONS).map(|age| format!(".backup.{age}"));
    [".backup".to_owned()].into_iter().chain(older).map(|it| beside(database, &it)).collect()
}

/// Those that exist, newest first.
pub(super) fn generations(database: &Path) -> Vec<PathBuf> {
    let has_content = |path: &PathBuf| path.metadata().is_ok_and(|file| file.len() > 0);
    places(database).into_iter().filter(has_content).collect()
}

/// Adds a generation, at most once a day.
pub(crate) fn keep_backup(project: &Project) -> Result<()> {
    let Project { store, .. } = project;
    for backup in
        generations(store.path()).iter().filter(|backup| lacks_decisions_of(store, backup))
    {
        take_back(project, backup)?;
    }
    let last: Option<Time> = store.document(LAST)?;
    // A time in the future is from a clock that was wrong.
    if last.is_some_and(|last| project.now().days_since(last) == 0) {
        return Ok(());
    }
    note_origin(project)?;
    let next = beside(store.path(), ".backup.next");
    store.copy_to(&next)?;
    let chain: Vec<_> = [next].into_iter().chain(places(store.path())).collect();
    // Up to the first gap, which a killed sync may have left.
    let moving = chain[..GENERATIONS].iter().take_while(|path| path.exists()).count();
    for (from, to) in chain.iter().zip(&chain[1..]).take(moving).rev() {
        fs::rename(from, to).map_err(|error| Error::writing(to, &error))?;
    }
    Ok(store.save_document(LAST, &project.now())?)
}

/// Refills a database that was deleted, emptied or replaced. Says whether it had to.
pub(crate) fn recover(project: &Project) -> Result<bool> {
    let backups = generations(project.database());
    if backups.is_empty() || project.store.document::<Time>(LAST)?.is_some() {
        return Ok(false);
    }
    backups.iter().try_for_each(|backup| take_back(project, backup))?;
    project.store.save_document(LAST, &Time::from_unix(0))?;
    Ok(true)
}

pub(super) fn lacks_decisions_of(store: &Store, backup: &Path) -> bool {
    let decisions = Glance::at(backup).and_then(|backup| backup.decisions()).unwrap_or_default();
    decisions.iter().any(|id| !store.has_decision(id).unwrap_or(false))
}

/// One that is damaged, too new or another repository's leaves the rotation, and so is kept for good.
fn take_back(project: &Project, backup: &Path) -> Result<()> {
    let Project { store, repo, marks, .. } = project;
    let copy = WorkingCopy::of(backup, store.path()).and_then(WorkingCopy::require_whole).and_then(
        |copy| {
            // The name given to `--db` may have served another repository before.
            if project.has_named_database() {
                copy.require_repository(repo, marks)?;
            }
            Ok(copy)
        },
    );
    let text = match copy {
        Ok(copy) => news::gained(&store.merge(&copy.store, Prefer::This)?).map(|gained| {
            format!("the database had lost {gained}, now taken back from {}; anything newer than that copy is gone", backup.display())
        }),
        Err(error) if error.kind == ErrorKind::Input => {
            Some(format!("{error}; it is kept as {}", set_aside(backup, project.now())?.display()))
        }
        Err(error) => return Err(error),
    };
    text.map_or(Ok(()), |text| News { text, is_loss: true }.keep(store))
}
