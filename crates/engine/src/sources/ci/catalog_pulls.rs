//! The pull requests that touch a catalog, and the disables that the open ones lift.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;
use ts_rs::TS;
use unskip_catalog::{in_source, marks};
use unskip_git::ORIGIN;
use unskip_model::{Branch, CatalogId, DisableKey, LiftedEntry, RepoName};
use unskip_remote::github::{self, GitHub, Pull, PullState};
use unskip_store::{
    Store,
    records::{self, CatalogPull, PullListing, Record},
};

use super::failure::Step;
use crate::{
    Error, Project, Result, Task,
    sources::{history, ingest},
};

/// GraphQL tells the files of this many in one request.
const BATCH: usize = 50;
/// For fewer, a request for each costs little.
const SMALLEST_BATCH: usize = 10;
/// A change may reach the list after a later one has.
const OVERLAP_SECONDS: i64 = 120;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct OpenPull {
    pub number: u64,
    pub url: String,
    pub head: Branch,
}

/// Each disable that an open pull request lifts, with the oldest such one, as last read. Any from the
/// branch `but` is left out.
pub(crate) fn lifting_pulls(
    store: &Store,
    repo: &RepoName,
    but: Option<&Branch>,
) -> Result<HashMap<DisableKey, OpenPull>> {
    let pulls = store.get(stored_pulls(repo))?.unwrap_or_default();
    let mut lifting = HashMap::new();
    for pull in pulls.into_values().rev().filter(|it| it.is_open && Some(&it.head) != but) {
        let open = OpenPull { number: pull.number, url: pull.url, head: pull.head };
        for LiftedEntry { catalog, test, target } in pull.lifted.into_iter().flatten() {
            lifting.insert(
                DisableKey { branch: pull.base.clone(), catalog, test, target },
                open.clone(),
            );
        }
    }
    Ok(lifting)
}

/// Asks GitHub for the open pull requests into a branch that touch a catalog, and stores what they lift.
pub(crate) fn read_open_pulls(
    project: &Project,
    github: &GitHub,
    repo: &RepoName,
    base: &Branch,
    task: &Task,
) -> Result<Vec<Pull>> {
    task.progress("Reading open pull requests", 0, None);
    task.wait_for(async {
        let mut reader = PullReader::new(project, github, repo, task)?;
        let open = reader.take_in_open().await;
        let mut open = reader.finish(open, std::slice::from_ref(base))?;
        open.retain(|pull| pull.base.branch == *base && reader.pulls.contains_key(&pull.number));
        Ok(open)
    })
}

/// Stores a pull request that has just been pushed to, which GitHub's lists may not show yet.
pub(crate) fn note_pull(project: &Project, repo: &RepoName, pull: &Pull) -> Result<()> {
    let (base, head) = (&pull.base.sha, &pull.head.sha);
    let files = project.repo.changes(base, head, &[])?.into_iter().map(|it| it.path).collect();
    let lifted = Some(ingest::lifted(&project.repo, &project.dialects, base, head)?);
    let record = CatalogPull { lifted, ..record_of(pull, files) };
    Ok(project.store.update(stored_pulls(repo), |pulls| _ = pulls.insert(pull.number, record))?)
}

pub(super) struct PullReader<'a> {
    project: &'a Project,
    github: &'a GitHub,
    repo: &'a RepoName,
    task: &'a Task,
    /// But for those of marks. Few tests have one, so their files are known one by one.
    catalogs: Vec<CatalogId>,
    marked_files: HashSet<String>,
    listing: PullListing,
    pulls: BTreeMap<u64, CatalogPull>,
}

impl<'a> PullReader<'a> {
    pub fn new(
        project: &'a Project,
        github: &'a GitHub,
        repo: &'a RepoName,
        task: &'a Task,
    ) -> Result<Self> {
        let store = &project.store;
        let listing = store.get(records::pull_listing(&key(repo)))?.unwrap_or_default();
        let pulls = store.get(stored_pulls(repo))?.unwrap_or_default();
        let (of_marks, catalogs): (Vec<_>, _) =
            store.all_catalogs()?.into_iter().partition(marks::is_catalog);
        let disables =
            if of_marks.is_empty() { Vec::new() } else { history::followed_disables(project)? };
        let marked = disables.into_iter().filter(|it| of_marks.contains(&it.catalog));
        let marked_files = marked.map(|disable| disable.entry.file).collect();
        Ok(Self { project, github, repo, task, catalogs, marked_files, listing, pulls })
    }

    /// For a sync. It costs nothing while no pull request changes.
    pub async fn read_changes(mut self) -> Step<BTreeMap<u64, CatalogPull>> {
        self.task.progress("Reading pull requests", 0, None);
        let outcome = self.take_in_changes().await;
        self.finish(outcome, &history::branches(self.project))?;
        Ok(self.pulls)
    }

    async fn take_in_changes(&mut self) -> Step<()> {
        let (now, settings) = (self.project.now(), &self.project.settings.ci_sync);
        let first =
            match self.github.changed_pulls(self.repo, 1, self.listing.etag.as_deref()).await {
                // The repository's absence is told of with its runs.
                Err(error) if error.status() == Some(404) => None,
                first => first?,
            };
        let Some(first) = first else { return Ok(()) };
        let oldest = now.plus_days(-i64::from(settings.rescan_days));
        let last = self
            .listing
            .newest
            .map(|at| at.plus_seconds(-OVERLAP_SECONDS))
            .filter(|at| *at >= oldest);
        let (mut changed, mut is_all, mut page) = (first.pulls, first.is_last, 1);
        let newest = changed.iter().map(|pull| pull.updated_at).max();
        while !is_all && changed.last().is_some_and(|it| it.updated_at >= last.unwrap_or(oldest)) {
            page += 1;
            let Some(next) = self.github.changed_pulls(self.repo, page, None).await? else { break };
            is_all = next.is_last || next.pulls.is_empty();
            changed.extend(next.pulls);
        }
        if last.is_none() && !is_all {
            changed.extend(self.take_in_open().await?);
        }
        self.take_in(&changed).await?;

        // What is known of the others is only worth keeping while they may be listed again.
        let closed = changed.iter().filter(|pull| pull.state == PullState::Closed);
        for pull in closed.filter(|pull| Some(pull.updated_at.plus_days(1)) < newest) {
            self.listing.others.remove(&pull.number);
        }
        let since = now.plus_days(-i64::from(settings.days));
        self.pulls.retain(|_, pull| pull.is_open || pull.updated_at >= since);
        (self.listing.etag, self.listing.newest) = (first.etag, newest);
        Ok(())
    }

    async fn take_in_open(&mut self) -> Step<Vec<Pull>> {
        let open = self.github.open_pulls(self.repo).await?;
        let numbers: HashSet<_> = open.iter().map(|pull| pull.number).collect();
        self.pulls.values_mut().for_each(|pull| pull.is_open = numbers.contains(&pull.number));
        self.take_in(&open).await?;
        Ok(open)
    }

    /// Asks for the files of those that have been pushed to.
    async fn take_in(&mut self, listed: &[Pull]) -> Step<()> {
        let mut moved = Vec::new();
        for pull in listed {
            match self.pulls.get_mut(&pull.number) {
                Some(known)
                    if (&known.commit, &known.base) == (&pull.head.sha, &pull.base.branch) =>
                {
                    (known.is_open, known.updated_at) =
                        (pull.state == PullState::Open, pull.updated_at);
                    known.runs_are_listed &= !known.is_open;
                }
                _ if self.listing.others.get(&pull.number) == Some(&pull.head.sha) => {}
                _ => moved.push(pull),
            }
        }
        let mut has_graphql = true;
        for (at, batch) in moved.chunks(BATCH).enumerate() {
            self.task.progress(
                "Reading pull requests",
                (at * BATCH) as u64,
                Some(moved.len() as u64),
            );
            let mut paths = HashMap::new();
            if has_graphql && batch.len() >= SMALLEST_BATCH {
                // A proxy or a server may not offer it.
                let answer = self.github.paths_of_pulls(batch).await;
                (has_graphql, paths) = (answer.is_ok(), answer.unwrap_or_default());
            }
            for pull in batch {
                let paths = match paths.remove(&pull.number) {
                    Some(paths) => paths,
                    None => self.paths_of(pull).await?,
                };
                self.sort(pull, paths);
            }
        }
        Ok(())
    }

    async fn paths_of(&self, pull: &Pull) -> github::Result<Vec<String>> {
        match self.github.pull_files(self.repo, pull.number).await {
            // Its commits are gone, or its diff is too large for GitHub.
            Err(error) if matches!(error.status(), Some(404 | 410 | 422)) => Ok(Vec::new()),
            files => Ok(files?.into_iter().map(|file| file.filename).collect()),
        }
    }

    fn sort(&mut self, pull: &Pull, mut paths: Vec<String>) {
        let dialects = &self.project.dialects;
        let is_known =
            |path: &str| dialects.catalog_of(path).is_some_and(|id| self.catalogs.contains(&id));
        paths.retain(|path| match dialects.at(path) {
            Some(dialect) => !dialect.holds_code() || is_known(path),
            None => self.marked_files.contains(path) || in_source::may_be_in(&self.catalogs, path),
        });
        if paths.is_empty() {
            self.pulls.remove(&pull.number);
            self.listing.others.insert(pull.number, pull.head.sha.clone());
        } else {
            self.listing.others.remove(&pull.number);
            self.pulls.insert(pull.number, record_of(pull, paths));
        }
    }

    /// Keeps what has been learned, even where the rest failed.
    fn finish<T>(&mut self, outcome: Step<T>, bases: &[Branch]) -> Step<T> {
        let (store, repo) = (&self.project.store, self.repo);
        if outcome.is_ok() {
            bases.iter().try_for_each(|base| self.find_lifted(base))?;
        }
        store.transaction(|| {
            store.put(stored_pulls(repo), &self.pulls)?;
            store.put(records::pull_listing(&key(repo)), &self.listing)
        })?;
        outcome
    }

    fn find_lifted(&mut self, base: &Branch) -> Result<()> {
        let is_due =
            |pull: &CatalogPull| pull.is_open && pull.lifted.is_none() && pull.base == *base;
        if !self.pulls.values().any(is_due) {
            return Ok(());
        }
        // Nearly every pull request touches a lit suite, and few touch a test that is off.
        let disables = history::disables(self.project, base)?;
        let files: HashSet<_> = disables.iter().map(|disable| &disable.entry.file).collect();
        let may_lift =
            |pull: &CatalogPull| files.is_empty() || pull.files.iter().any(|it| files.contains(it));
        for pull in self.pulls.values_mut().filter(|pull| is_due(pull) && may_lift(pull)) {
            self.task.check()?;
            match lifted_by(self.project, pull) {
                Ok(lifted) => pull.lifted = Some(lifted),
                Err(error) => self
                    .task
                    .warn(format!("It is not known what #{} re-enables: {error}", pull.number)),
            }
        }
        Ok(())
    }
}

pub(super) fn stored_pulls(repo: &RepoName) -> Record<BTreeMap<u64, CatalogPull>> {
    records::catalog_pulls(&key(repo))
}

/// GitHub ignores letter case in names.
fn key(repo: &RepoName) -> RepoName {
    repo.to_lowercase().into()
}

fn lifted_by(project: &Project, pull: &CatalogPull) -> Result<Vec<LiftedEntry>> {
    let (repo, CatalogPull { commit, base_commit, .. }) = (&project.repo, pull);
    [commit, base_commit].into_iter().try_for_each(|it| repo.fetch_commit(ORIGIN, it))?;
    let parting = repo.merge_base(commit, base_commit)?;
    let parting = parting.ok_or_else(|| Error::unavailable("this clone is too shallow"))?;
    ingest::lifted(repo, &project.dialects, &parting, commit)
}

fn record_of(pull: &Pull, files: Vec<String>) -> CatalogPull {
    CatalogPull {
        number: pull.number,
        url: pull.html_url.clone(),
        is_open: pull.state == PullState::Open,
        updated_at: pull.updated_at,
        base: pull.base.branch.clone(),
        base_commit: pull.base.sha.clone(),
        head: pull.head.branch.clone(),
        head_repo: pull.head.repo.clone(),
        commit: pull.head.sha.clone(),
        files,
        lifted: None,
        runs_are_listed: false,
    }
}
