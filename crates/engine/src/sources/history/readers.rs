//! Several clones read history into one database. They may be forks, or have fetched at different times.

use unskip_model::{Branch, CommitId};
use unskip_store::{
    Store,
    history::Checkpoint,
    records::{self, Marks},
};

use crate::{Project, Result};

pub(super) fn note_reader(project: &Project, branch: &Branch) -> Result<()> {
    Ok(project.store.put(records::history_reader(branch), &project.own_marks)?)
}

/// Puts away a history that was read from another origin, and brings back that of this clone's own.
/// A shallow clone could not tell which of the other's commits are its own too.
pub(super) fn switch_origin(project: &Project, branch: &Branch, head: &CommitId) -> Result<()> {
    let Project { store, repo, own_marks, .. } = project;
    let other_origin = || -> Result<Option<(String, &String)>> {
        let theirs = store.get(records::history_reader(branch))?.and_then(|reader| reader.origin);
        Ok(theirs.zip(own_marks.origin.as_ref()).filter(|(theirs, ours)| theirs != *ours))
    };
    // No branch can have a space in its name.
    let saved_as = |origin: &str| Branch::from(format!("{branch} {origin}"));
    if other_origin()?.is_none() {
        return Ok(());
    }
    store.transaction(|| {
        let Some(((theirs, ours), stored)) = other_origin()?.zip(store.history_checkpoint(branch)?)
        else {
            return Ok(());
        };
        copy(store, branch, &saved_as(&theirs))?;
        if !repo.is_first_parent(&stored.head, head)? {
            copy(store, &saved_as(ours), branch)?;
        }
        store.forget_history(&saved_as(ours))?;
        // Which of this origin's clones read it is not known.
        let reader = Marks { clone: String::new(), origin: Some(ours.clone()) };
        Ok(store.put(records::history_reader(branch), &reader)?)
    })
}

fn copy(store: &Store, from: &Branch, to: &Branch) -> Result<()> {
    let Some(checkpoint) = store.history_checkpoint(from)? else { return Ok(()) };
    store.forget_history(to)?;
    store.save_history_checkpoint(to, &checkpoint)?;
    for catalog in store.catalogs(from)? {
        let history = store.catalog_history(from, &catalog)?.unwrap_or_default();
        store.save_catalog_history(to, &catalog, &history)?;
    }
    Ok(())
}

/// Whether another clone has read catalog changes that this one has yet to fetch. To read this clone's
/// history then would undo them.
pub(super) fn is_behind(
    project: &Project,
    branch: &Branch,
    stored: &Checkpoint,
    head: &CommitId,
) -> Result<bool> {
    let Project { store, repo, own_marks, .. } = project;
    let is_another_clone = store
        .get(records::history_reader(branch))?
        .is_some_and(|reader| reader.clone != own_marks.clone && reader.origin == own_marks.origin);
    if !is_another_clone || repo.resolve(&stored.head)?.is_some() || !repo.has_fetched(branch)? {
        return Ok(false);
    }
    let Some(head) = repo.commits(std::slice::from_ref(head))?.pop() else { return Ok(false) };
    let stretches = store.stretches(branch)?;
    let latest = stretches.iter().map(|it| it.end().map_or(&it.since.commit, |end| &end.commit));
    Ok(match latest.max_by_key(|commit| commit.at) {
        Some(latest) => latest.at > head.at && repo.resolve(&latest.id)?.is_none(),
        None => false,
    })
}
