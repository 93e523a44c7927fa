//! A copy of the database that the user asks for.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;
use ts_rs::TS;
use unskip_store::{Inspector, Store, beside, is_database, records};

use crate::{
    Error, Project, Result, Task,
    project::{
        backups::{contents, draft_beside, generations, note_origin, refuse_database},
        privacy::{self, Audience},
    },
};

#[derive(Debug, Clone, Serialize, TS)]
pub struct Backup {
    pub file: PathBuf,
    pub bytes: u64,
    pub holds_jira_text: bool,
    pub holds_reasons: bool,
}

/// Writes a consistent copy, with no more in it than its audience may read.
pub fn backup(project: &Project, file: &Path, audience: Audience, task: &Task) -> Result<Backup> {
    if same_file(file, project.database()) {
        return Err(Error::input(format!("{} is the database itself", file.display())));
    }
    require_replaceable(&project.store, file)?;
    let (_folder, draft) = draft_beside(file)?;
    note_origin(project)?;
    project.store.copy_to(&draft)?;
    privacy::prepare_copy(&draft, audience)?;
    require_same_text(&draft, file)?;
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

/// A backup may replace only an empty file or an earlier backup, and only if nothing is lost by it.
fn require_replaceable(store: &Store, file: &Path) -> Result<()> {
    let Err(refusal) = refuse_database(file) else {
        if file.metadata().is_ok_and(|it| !it.is_file() || it.len() > 0) {
            let message = format!("{} is not a backup, so it was left as it is", file.display());
            return Err(Error::input(message).with_hint("Name another file."));
        }
        return Ok(());
    };
    let is_in_use = [".lock", "-wal"].iter().any(|suffix| beside(file, suffix).exists())
        || generations(store.path()).iter().any(|daily| same_file(file, daily));
    let is_backup = |it: &Inspector| matches!(it.get(records::backup_origin()), Ok(Some(_)));
    let Some(earlier) = Inspector::at(file).ok().filter(|it| !is_in_use && is_backup(it)) else {
        return Err(refusal);
    };
    let Ok(earlier) = earlier.contents() else { return Err(refusal) };
    if contents(store.path())?.has_all_of(&earlier) {
        return Ok(());
    }
    Err(Error::input(format!(
        "{} holds decisions or jobs that this database lacks",
        file.display()
    ))
    .with_hint("Merge them with `unskip restore FILE`, or name another file."))
}

/// A copy for a wider audience leaves out text, which the earlier backup may be the last to have.
fn require_same_text(draft: &Path, file: &Path) -> Result<()> {
    if !is_database(file) {
        return Ok(());
    }
    let (new, earlier) = (Inspector::at(draft)?, Inspector::at(file)?);
    let text = if !new.with_reasons()?.is_superset(&earlier.with_reasons()?) {
        "notes or reasons"
    } else if earlier.has_ticket_text()? && !new.has_ticket_text()? {
        "tickets' text"
    } else {
        return Ok(());
    };
    Err(Error::input(format!("{} holds {text} that the new backup would lack", file.display()))
        .with_hint("Name another file, or delete this one first."))
}

fn same_file(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}
