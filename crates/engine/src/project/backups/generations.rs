//! The daily copies beside the database. None is dropped while it holds what the database lacks.

use std::{
    fs,
    path::{Path, PathBuf},
};

use unskip_model::Time;
use unskip_store::{Contents, Glance, Prefer, Store, beside};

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
pub(crate) fn generations(database: &Path) -> Vec<PathBuf> {
    let has_content = |path: &PathBuf| path.metadata().is_ok_and(|file| file.len() > 0);
    places(database).into_iter().filter(has_content).collect()
}

/// Adds a generation once a day. In between, it renews the newest if that lacks anyone's work.
pub(crate) fn keep_backup(project: &Project) -> Result<()> {
    let Project { store, .. } = project;
    fuller_generations(store.path(), store)?.iter().try_for_each(|it| take_back(project, it))?;
    let newest = &places(store.path())[0];
    // A time in the future is from a clock that was wrong.
    let is_today_s = last(store)?.is_some_and(|last| project.now().days_since(last) == 0);
    if is_today_s && let Ok(held) = contents(newest) {
        if !held.has_work_of(&contents(store.path())?) {
            store.copy_to(newest)?;
        }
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

fn last(store: &Store) -> Result<Option<Time>> {
    Ok(store.document::<Option<Time>>(LAST)?.flatten())
}

/// Has the next command compare a database with the daily copies, which may be newer than it is.
pub(crate) fn mark_replaced(store: &Store) -> Result<()> {
    Ok(store.save_document(LAST, &None::<Time>)?)
}

/// Whether the database was deleted, emptied or replaced since its daily copies were made.
pub(crate) fn needs_recovery(store: &Store) -> Result<bool> {
    Ok(last(store)?.is_none() && !generations(store.path()).is_empty())
}

pub(crate) fn recover(project: &Project) -> Result<()> {
    let Project { store, .. } = project;
    generations(store.path()).first().map_or(Ok(()), |newest| take_back(project, newest))?;
    fuller_generations(store.path(), store)?.iter().try_for_each(|it| take_back(project, it))?;
    Ok(store.save_document(LAST, &Time::from_unix(0))?)
}

pub(crate) fn contents(database: &Path) -> Result<Contents> {
    Ok(Glance::at(database)?.contents()?)
}

/// The daily copies of `database` that hold a decision, a ruling or a job which `store` lacks.
pub(crate) fn fuller_generations(database: &Path, store: &Store) -> Result<Vec<PathBuf>> {
    let (mut backups, held) = (generations(database), contents(store.path())?);
    backups.retain(|backup| contents(backup).is_ok_and(|theirs| !held.has_all_of(&theirs)));
    Ok(backups)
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
            format!("the database had lost {gained}, now taken back from {}", backup.display())
        }),
        Err(error) if error.kind == ErrorKind::Input => {
            Some(format!("{error}; it is kept as {}", set_aside(backup, project.now())?.display()))
        }
        Err(error) => return Err(error),
    };
    text.map_or(Ok(()), |text| News { text, is_loss: true }.keep(store))
}
