//! Brings the stored history of a branch up to date with local git.

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;
use unskip_catalog::{Dialects, history::Reach, marks};
use unskip_git::Repository;
use unskip_model::{
    Branch, CatalogId, CommitId,
    history::{CatalogHistory, Fault},
    wording::count,
};
use unskip_store::{Store, history::Checkpoint};

use super::{
    marked, readers,
    replay::{self, Backlog},
    reread::Memory,
    scope::{Scope, borrowed},
    versions::{self, Version},
    walk,
};
use crate::{Error, ErrorKind, Project, Result, Task, project::digest::sha256, sources::history};

/// Raise it when a change here or in a dialect makes the same commits read differently.
const READER_VERSION: u32 = 5;

/// Past this many, broken versions are counted instead of told one by one.
const FAULTS_TOLD: usize = 5;

/// Reads the commits that each followed branch has gained, and fetches no branch. It is cheap when
/// there are none. A followed branch that this clone lacks gives a warning.
pub fn refresh(project: &Project, task: &Task) -> Result<()> {
    refresh_all(project, Fetched::Earlier, task)
}

/// When this clone last heard from `origin`. One that just has cannot be behind another.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fetched {
    Now,
    Earlier,
}

pub(super) fn refresh_all(project: &Project, fetched: Fetched, task: &Task) -> Result<()> {
    refresh_one(project, &project.branch, fetched, task)?;
    for branch in &super::branches(project)[1..] {
        match project.repo.branch_head(branch)? {
            Some(head) => refresh_to(project, branch, head, fetched, task)?,
            None => task.warn(format!("the followed branch {branch} is not in this clone")),
        }
    }
    Ok(())
}

/// The same for one branch, tag or commit, followed or not.
pub fn refresh_branch(project: &Project, branch: &Branch, task: &Task) -> Result<()> {
    refresh_one(project, branch, Fetched::Earlier, task)
}

fn refresh_one(project: &Project, branch: &Branch, fetched: Fetched, task: &Task) -> Result<()> {
    match project.repo.branch_head(branch)? {
        Some(head) => refresh_to(project, branch, head, fetched, task),
        // A new repository's branch has no commit yet.
        None if project.repo.current_branch().as_ref() == Some(branch) => Ok(()),
        None => Err(Error::input(format!("this clone has no branch, tag or commit `{branch}`"))
            .with_hint("Check its spelling, or follow it in the settings and run `unskip sync`.")),
    }
}

fn refresh_to(
    project: &Project,
    branch: &Branch,
    head: CommitId,
    fetched: Fetched,
    task: &Task,
) -> Result<()> {
    let boundary = project.repo.shallow_boundary()?;
    let goal = Checkpoint { head, reading: reading(&project.dialects, &boundary) };
    if project.store.history_checkpoint(branch)?.as_ref() == Some(&goal) {
        return Ok(());
    }
    readers::switch_origin(project, branch, &goal.head)?;
    let stored = project.store.history_checkpoint(branch)?;
    match &stored {
        Some(stored) if *stored == goal => return Ok(()),
        Some(stored)
            if fetched == Fetched::Earlier
                && readers::is_behind(project, branch, stored, &goal.head)? =>
        {
            task.warn(format!(
                "this clone is behind, so the newer history of {branch} from another clone is used; run `unskip sync` to fetch it"
            ));
            return Ok(());
        }
        _ => {}
    }
    let after = match &stored {
        Some(stored) if stored.reading != goal.reading => None,
        Some(stored) if project.repo.is_first_parent(&stored.head, &goal.head)? => {
            Some(&stored.head)
        }
        // Another clone of the project may have fetched further than this one.
        Some(stored) if project.repo.resolve(&stored.head)?.is_none() => None,
        Some(_) => {
            task.warn(format!("{branch} has been rewritten, so its history is read again"));
            None
        }
        None => None,
    };
    let (scope, after) = Scope::between(&project.repo, &project.dialects, after, &goal.head)?;
    let mut backlogs = backlogs(project, &scope, branch, after, &goal.head, task)?;
    backlogs.extend(marked::backlogs(project, branch, after, &goal.head, task)?);
    let histories = replay::replay(&project.repo, &project.dialects, &backlogs, task)?;
    let is_read_again = after.is_none() && stored.is_some();
    let reach = is_read_again.then(|| reach(&project.repo, &goal.head, &boundary));
    let reach = reach.transpose()?.flatten();

    // One transaction, so that a sync which is killed leaves the history as it was.
    let store = &project.store;
    store.transaction(|| {
        if store.history_checkpoint(branch)? != stored {
            // Another process has read these commits in the meantime.
            return Ok(());
        }
        for Version { commit, body, imported, .. } in backlogs.iter().flat_map(|it| &it.versions) {
            store.add_history_commit(commit, body, *imported, boundary.contains(&commit.id))?;
        }
        let catalogs = backlogs.iter().map(|backlog| backlog.catalog.clone());
        let mut all: BTreeMap<_, _> = catalogs.zip(histories.iter().cloned()).collect();
        // What looked like a mark may have been a comment.
        let known = store.catalogs(branch)?;
        all.retain(|catalog, CatalogHistory { stretches, unreadable, .. }| {
            !(marks::is_catalog(catalog) && stretches.is_empty() && unreadable.is_empty())
                || known.contains(catalog)
        });
        let memory = is_read_again
            .then(|| Memory::of(store, &project.dialects, branch, &goal))
            .transpose()?;
        if let Some(reach) = &reach {
            carry_on(store, branch, reach, &mut all)?;
        }
        if after.is_none() {
            store.forget_history(branch)?;
        }
        store.save_history_checkpoint(branch, &goal)?;
        readers::note_reader(project, branch)?;
        for (catalog, history) in &all {
            store.save_catalog_history(branch, catalog, history)?;
        }
        memory.map_or(Ok(()), Memory::carry_over)
    })?;
    let new_faults = backlogs.iter().zip(&histories).flat_map(|(backlog, history)| {
        let told = backlog.known.as_ref().map_or(0, |known| known.faults.len());
        // Those that last until the head are among the branch's problems, and are told from there.
        let is_mended = |fault: &&Fault| history.unreadable.iter().all(|u| u.file != fault.file);
        history.faults[told..].iter().filter(is_mended)
    });
    tell_faults(&new_faults.collect::<Vec<_>>(), task);
    Ok(())
}

/// What decides a reading besides the commits: the reader, its dialects, and where a shallow
/// clone is cut off.
fn reading(dialects: &Dialects, boundary: &HashSet<CommitId>) -> String {
    let boundary = boundary.iter().map(CommitId::as_str).sorted_unstable().join(" ");
    format!("{READER_VERSION} {} {boundary}", sha256(dialects.description(), 8))
}

/// What there is to read of each list and lit suite that changed.
fn backlogs(
    Project { repo, store, dialects, .. }: &Project,
    scope: &Scope,
    branch: &Branch,
    after: Option<&CommitId>,
    head: &CommitId,
    task: &Task,
) -> Result<Vec<Backlog>> {
    let before = after.map(|it| scope.files_at(repo, it)).transpose()?.unwrap_or_default();
    let now = scope.files_at(repo, head)?;
    let pathspecs = scope.pathspecs_in_use(before.iter().chain(&now));
    let pathspecs = borrowed(&pathspecs);
    if pathspecs.is_empty() {
        return Ok(Vec::new());
    }
    let log = match after {
        Some(_) => walk::range(repo, after, head, &pathspecs, task)?,
        None => walk::whole_history(repo, dialects, head, &pathspecs, &now, task)?,
    };
    let mut base = scope.by_catalog(before, |file| &file.path);
    let mut backlogs = Vec::new();
    for (catalog, mut versions) in versions::by_catalog(log, "", scope) {
        let known = after.map(|_| store.catalog_history(branch, &catalog));
        let known = known.transpose()?.flatten();
        let mut base = base.remove(&catalog).unwrap_or_default();
        if known.is_none() {
            versions::start_with_own_file(scope, &catalog, &mut base, &mut versions);
            if versions.is_empty() {
                continue;
            }
            versions::add_imported(repo, scope, &catalog, &pathspecs, &mut versions, task)?;
        }
        backlogs.push(Backlog { catalog, known, base, versions });
    }
    Ok(backlogs)
}

fn reach(
    repo: &Repository,
    head: &CommitId,
    boundary: &HashSet<CommitId>,
) -> Result<Option<Reach>> {
    let graph = repo.graph(None, head)?.into_iter();
    let first_parents: HashMap<_, _> =
        graph.map(|(commit, parents)| (commit, parents.into_iter().next())).collect();
    let line = std::iter::successors(Some(head), |it| first_parents.get(*it)?.as_ref());
    let root = repo.commits(&Vec::from_iter(line.last().cloned()))?.pop();
    let is_shallow = root.as_ref().is_some_and(|root| boundary.contains(&root.id));
    Ok(root.map(|root| Reach::new(first_parents, root, is_shallow)))
}

/// Adds to a new reading what only the stored one knows.
fn carry_on(
    store: &Store,
    branch: &Branch,
    reach: &Reach,
    histories: &mut BTreeMap<CatalogId, CatalogHistory>,
) -> Result<()> {
    for catalog in store.catalogs(branch)? {
        let old = store.catalog_history(branch, &catalog)?.unwrap_or_default();
        let read = histories.remove(&catalog);
        let (is_read, mut new) = (read.is_some(), read.unwrap_or_default());
        reach.carry_on(old, &mut new);
        if new.stretches.iter().filter_map(|it| it.end()).any(|it| it.commit.id == reach.root.id) {
            store.add_history_commit(&reach.root, "", false, true)?;
        }
        if is_read || !new.stretches.is_empty() {
            histories.insert(catalog, new);
        }
    }
    Ok(())
}

fn tell_faults(faults: &[&Fault], task: &Task) {
    let (older, newest) = faults.split_at(faults.len().saturating_sub(FAULTS_TOLD));
    if !older.is_empty() {
        let versions = count(older.len(), "older version");
        task.warn(format!("{versions} did not parse: see `unskip history --unreadable`"));
    }
    for Fault { commit, file, line, cause } in newest {
        let (id, date) = (commit.id.short(), commit.at.date());
        task.warn(format!("{file}:{line}: {cause} (in {id} of {date}; no age is reset)"));
    }
}

/// Tests can be tried while git cannot give the catalog, but not for a branch that does not exist.
pub(crate) fn refresh_history(project: &Project, branch: &Branch, task: &Task) -> Result<()> {
    match history::refresh_branch(project, branch, task) {
        Err(error) if error.kind == ErrorKind::Source => {
            task.warn(format!("the catalog may be out of date: {error}"));
            Ok(())
        }
        refreshed => refreshed,
    }
}
