//! Finds the files that look like skip lists and are not read, so that no count passes for the whole.

use std::collections::HashSet;

use unskip_catalog::{File, unread};
use unskip_model::{
    Branch, CommitId, UnreadList,
    wording::{count, some_of},
};
use unskip_store::records;

use crate::{Project, Result, project::digest::fingerprint, sources::history};

/// No more are read, so that a huge repository costs little. Those with telling names come first.
const MAX_CANDIDATES: usize = 1000;
const MAX_NAMED: usize = 3;

/// As of the history that has been read.
pub fn lists(project: &Project, branch: &Branch) -> Result<Vec<UnreadList>> {
    Ok(lists_at(project, branch, history::head(project, branch)?))
}

/// For a command that reads no history.
pub fn latest(project: &Project) -> Result<Vec<UnreadList>> {
    Ok(lists_at(project, &project.branch, project.repo.branch_head(&project.branch)?))
}

/// The search is made once for each commit.
fn lists_at(project: &Project, branch: &Branch, head: Option<CommitId>) -> Vec<UnreadList> {
    let Some(head) = head else { return Vec::new() };
    let store = &project.store;
    let basis = fingerprint(&(&head, &project.settings.catalogs, unread::VERSION));
    let saved = store.get(records::unread_lists(branch)).ok().flatten();
    let (saved_basis, saved) = saved.unwrap_or_default();
    if saved_basis == basis {
        return saved;
    }
    let found = match search(project, &head) {
        Ok(found) => (basis, found),
        // This clone lacks the commit or its files, and whatever reads the catalog says so.
        Err(error) => {
            tracing::debug!("no search for unread skip lists: {error}");
            return saved;
        }
    };
    if let Err(error) = store.without_waiting(|| store.put(records::unread_lists(branch), &found)) {
        tracing::debug!("the unread skip lists were not saved: {error}");
    }
    found.1
}

/// One sentence, for the places that have no room for the settings.
pub fn caveat(lists: &[UnreadList]) -> Option<String> {
    let files: Vec<_> = lists.iter().flat_map(|it| &it.files).collect();
    let what = count(files.len(), "possible skip list");
    let names = some_of(&files, MAX_NAMED, files.len());
    (!files.is_empty())
        .then(|| format!("Not read: {what} ({names}). `unskip doctor` gives the settings."))
}

fn search(project: &Project, head: &CommitId) -> Result<Vec<UnreadList>> {
    let repo = &project.repo;
    let with_key: HashSet<_> =
        repo.paths_with(unread::KEY_LINE, unread::KEYED_FILES)?.into_iter().collect();
    let mut candidates = repo.list_files(head, &[])?;
    candidates.retain(|it| {
        unread::is_candidate(&it.path, with_key.contains(&it.path), &project.dialects)
    });
    candidates.sort_by_cached_key(|it| !unread::is_named_as_list(&it.path));
    candidates.truncate(MAX_CANDIDATES);
    let blobs: Vec<_> = candidates.iter().map(|it| it.blob.clone()).collect();
    let mut suspects = Vec::new();
    for (candidate, content) in candidates.iter().zip(repo.read_blobs(&blobs)?) {
        suspects.extend(content?.and_then(|it| unread::suspect(File::new(&candidate.path, it))));
    }
    Ok(unread::grouped(suspects))
}
