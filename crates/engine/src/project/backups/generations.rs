//! The daily copies beside the database. None is dropped while it holds what the database lacks.

use std::{
    fs,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use unskip_model::Time;
use unskip_store::{
    Contents, Inspector, Prefer, Store, beside,
    records::{self, News},
};

use super::{
    copy::{WorkingCopy, note_origin, set_aside},
    mark::{last, mark_present},
    recent::{self, Recent},
};
use crate::{Error, ErrorKind, Project, Result, project::news};

const GENERATIONS: usize = 5;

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
    // No other program is between writing such a file and storing what it holds.
    let recent = store.transaction(|| Ok::<_, Error>(Recent::of(store.path())))?;
    take_back_recent(project, &recent)?;
    let copy_to = |path: &Path| {
        store.put(records::backup_made(), &project.now())?;
        store.copy_to(path)
    };
    let newest = &places(store.path())[0];
    // A time in the future is from a clock that was wrong.
    let is_today_s = last(store)?.is_some_and(|last| project.now().days_since(last) == 0);
    if is_today_s && let Ok(held) = contents(newest) {
        let present = contents(store.path())?;
        if held.has_work_of(&present) && !recent.is_large() {
            let mut new = present.ci_jobs_beyond(&held);
            return new.try_for_each(|key| recent::keep_failures(project, &key.as_str().into()));
        }
        copy_to(newest)?;
        return recent.remove(store);
    }
    note_origin(project)?;
    let next = beside(store.path(), ".backup.next");
    copy_to(&next)?;
    let chain: Vec<_> = [next].into_iter().chain(places(store.path())).collect();
    // Up to the first gap, which a killed sync may have left.
    let moving = chain[..GENERATIONS].iter().take_while(|path| path.exists()).count();
    for (from, to) in chain.iter().zip(&chain[1..]).take(moving).rev() {
        fs::rename(from, to).map_err(|error| Error::writing(to, &error))?;
    }
    store.put(records::last_backup(), &Some(project.now()))?;
    recent.remove(store)
}

/// Whether the database was deleted, emptied or replaced since the files beside it were made.
pub(crate) fn needs_recovery(store: &Store) -> Result<bool> {
    let database = store.path();
    Ok(last(store)?.is_none() && (!generations(database).is_empty() || Recent::exists(database)))
}

pub(crate) fn recover(project: &Project) -> Result<()> {
    let Project { store, .. } = project;
    let is_blank = store.get(records::last_backup())?.is_none()
        && store.history_checkpoint(&project.branch)?.is_none()
        && store.newest_job_time()?.is_none();
    generations(store.path()).first().map_or(Ok(()), |newest| take_back(project, newest))?;
    fuller_generations(store.path(), store)?.iter().try_for_each(|it| take_back(project, it))?;
    take_back_recent(project, &Recent::of(store.path()))?;
    if is_blank {
        let since = match generations(store.path()).first() {
            Some(newest) => format!("since the backup of {}", date_of(newest)),
            None => "so far, as `sync` had made no backup".to_owned(),
        };
        let text = format!(
            "the database was deleted or emptied. Lost: the jobs without a failure, the trials and the tickets stored {since}. Run `unskip sync`, and import those reports again"
        );
        news::keep(store, News { text, is_loss: true })?;
    }
    mark_present(store)
}

fn date_of(backup: &Path) -> String {
    let made = Inspector::at(backup).ok().and_then(|it| it.get(records::backup_made()).ok()?);
    let written = || {
        let age = backup.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some(Time::from_unix(age.as_secs().cast_signed()))
    };
    made.or_else(written).map_or_else(|| "an unknown day".to_owned(), |at| at.date().to_string())
}

fn take_back_recent(project: &Project, recent: &Recent) -> Result<()> {
    let Project { store, marks, .. } = project;
    let merged = recent.replay(store, project.has_named_database().then_some(marks))?;
    let Some(gained) = news::gained(&merged) else { return Ok(()) };
    let folder = recent::folder(store.path());
    let text = format!("the database had lost {gained}, now taken back from {}", folder.display());
    news::keep(store, News { text, is_loss: true })
}

pub(crate) fn contents(database: &Path) -> Result<Contents> {
    Ok(Inspector::at(database)?.contents()?)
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
    text.map_or(Ok(()), |text| news::keep(store, News { text, is_loss: true }))
}
