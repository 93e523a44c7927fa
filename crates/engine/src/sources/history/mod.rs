//! Feeds each catalog's versions, along first parents, to `unskip_catalog::history`.
//!
//! [`refresh`] and [`sync`] write what they find to the database, and the rest only read it.

mod default_branch;
mod disables;
mod marked;
pub(crate) mod placements;
mod pulls;
mod readers;
mod refresh;
mod replay;
mod reread;
mod scope;
mod sync;
mod timeline;
mod versions;
mod walk;

use itertools::Itertools;
use unskip_catalog::history::bounces;
pub use unskip_catalog::history::bounces::Bounce;
pub use unskip_model::history::Fault;
use unskip_model::{Branch, CatalogId, CommitId, Stretch, TestName, history::StretchRecord};
use unskip_store::Store;

pub(crate) use self::disables::linked;
pub(crate) use self::{
    default_branch::follow_default_branch,
    refresh::refresh_history,
    scope::{Catalogs, Paths, Tree, catalogs_at, catalogs_in, lists_in},
};
pub use self::{
    disables::{disables, disables_of, followed_disables},
    refresh::{refresh, refresh_branch},
    sync::{sync, warn_of_unpushed_commits},
    timeline::timeline,
};
use crate::{Project, Result};

/// Every followed branch, the catalog's own first.
pub fn branches(project: &Project) -> Vec<Branch> {
    let mut branches = vec![project.branch.clone()];
    for branch in &project.settings.follow {
        if !branches.contains(branch) {
            branches.push(branch.clone());
        }
    }
    branches
}

/// The commit up to which a branch has been read.
pub fn head(project: &Project, branch: &Branch) -> Result<Option<CommitId>> {
    Ok(project.store.history_checkpoint(branch)?.map(|checkpoint| checkpoint.head))
}

/// The same, or this clone's own head if it lacks that commit.
fn head_here(project: &Project, branch: &Branch) -> Result<Option<CommitId>> {
    match head(project, branch)? {
        Some(read) if project.repo.resolve(&read)?.is_none() => {
            Ok(project.repo.branch_head(branch)?)
        }
        read => Ok(read),
    }
}

pub fn catalogs(project: &Project, branch: &Branch) -> Result<Vec<CatalogId>> {
    Ok(project.store.catalogs(branch)?)
}

/// The catalog files that cannot be read at the head, each as `file:line: cause`.
pub fn problems(project: &Project, branch: &Branch) -> Result<Vec<String>> {
    Ok(project.store.unreadable_files(branch)?.into_iter().map(|file| file.message).collect())
}

/// Every version of a catalog file that did not parse.
pub fn faults(project: &Project, branch: &Branch) -> Result<Vec<Fault>> {
    Ok(project.store.catalog_faults(branch)?)
}

/// Every test and pattern that a catalog names at the head, on or off, in order.
pub fn known_tests(store: &Store, branch: &Branch) -> Result<Vec<TestName>> {
    Ok(store.catalog_tests(branch)?.into_iter().sorted_unstable().dedup().collect())
}

/// Every stretch, ended or not: by test, then target, then age.
pub fn stretches(project: &Project, branch: &Branch) -> Result<Vec<Stretch>> {
    Ok(public(branch, project.store.stretches(branch)?))
}

/// The stretches of one test and its template instances, by its present name or a former one.
pub fn stretches_of(project: &Project, branch: &Branch, test: &TestName) -> Result<Vec<Stretch>> {
    Ok(public(branch, records_of(&project.store, branch, test)?))
}

/// Every bounce of these tests, on any target, oldest first for each.
pub fn bounces(store: &Store, branch: &Branch, tests: &[TestName]) -> Result<Vec<Bounce>> {
    let mut bounces = Vec::new();
    for test in tests {
        bounces.extend(bounces::among(&records_of(store, branch, test)?));
    }
    Ok(bounces)
}

fn records_of(store: &Store, branch: &Branch, test: &TestName) -> Result<Vec<StretchRecord>> {
    let mut records = store.stretches_of_test(branch, test)?;
    if records.is_empty() {
        for name in store.later_names(branch, test)? {
            records.extend(store.stretches_of_test(branch, &name)?);
        }
    }
    Ok(records)
}

fn public(branch: &Branch, records: Vec<StretchRecord>) -> Vec<Stretch> {
    let stretch = |record: StretchRecord| {
        let (key, end) = (record.key(branch), record.end().cloned());
        Stretch { key, kind: record.kind, since: record.since, end }
    };
    records.into_iter().map(stretch).collect()
}
