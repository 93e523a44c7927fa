//! Evaluates the versions of each catalog in turn, reading and parsing each file version once.

use std::collections::BTreeMap;

use unskip_catalog::{Dialect, Evaluation, File, dialect_at};
use unskip_git::{BlobId, Blobs, Repository, TreeFile};
use unskip_model::CatalogId;
use unskip_store::history::CatalogHistory;

use super::{
    tracker::{Step, Tracker},
    versions::Version,
};
use crate::{Error, Result, Task};

/// The versions of one catalog that have not been read.
pub(super) struct Backlog {
    pub catalog: CatalogId,
    /// Its history so far, and its files at the end of that.
    pub known: Option<CatalogHistory>,
    pub base: Vec<TreeFile>,
    pub versions: Vec<Version>,
}

impl Backlog {
    /// In the order in which [`replay`] needs them.
    fn blobs(&self) -> impl Iterator<Item = &BlobId> {
        let changes = self.versions.iter().flat_map(|version| &version.changes);
        self.base.iter().map(|file| &file.blob).chain(changes.flat_map(|change| &change.after))
    }

    fn dialect(&self) -> Option<&'static dyn Dialect> {
        dialect_at(&self.versions.first()?.changes.first()?.path)
    }
}

/// The whole history of each catalog, in the same order.
pub(super) fn replay(
    repo: &Repository,
    backlogs: &[Backlog],
    task: &Task,
) -> Result<Vec<CatalogHistory>> {
    if backlogs.is_empty() {
        return Ok(Vec::new());
    }
    task.progress("Reading catalog files", 0, None);
    let wanted: Vec<_> = backlogs.iter().flat_map(Backlog::blobs).cloned().collect();
    let mut blobs = repo.read_blobs(&wanted)?;
    backlogs.iter().map(|backlog| replay_catalog(backlog, &mut blobs, task)).collect()
}

fn replay_catalog(backlog: &Backlog, blobs: &mut Blobs, task: &Task) -> Result<CatalogHistory> {
    let Backlog { catalog, known, base, versions } = backlog;
    let dialect = backlog.dialect().expect("a backlog holds a change to a dialect's file");
    let mut tree = Tree { dialect, files: BTreeMap::new(), silent: BTreeMap::new() };
    for file in base {
        tree.insert(next_file(blobs, &file.path)?);
    }
    let mut tracker = match known {
        Some(known) => Tracker::resume(dialect, catalog, known.clone(), tree.evaluate(&[])),
        None => Tracker::new(dialect, catalog),
    };
    let stage = format!("Reading the history of {catalog}");
    for (done, version) in (0..).zip(versions) {
        task.check()?;
        task.progress(&stage, done, Some(versions.len() as u64));
        let (step, matters) = tree.apply(version, blobs)?;
        if matters || (done == 0 && known.is_none()) {
            tracker.advance(&step, tree.evaluate(&step.written));
        }
    }
    let silent: Vec<_> = tree.silent.values().cloned().collect();
    Ok(tracker.finish(&tree.evaluate(&silent)))
}

fn next_file(blobs: &mut Blobs, path: &str) -> Result<File> {
    let blob =
        blobs.next().ok_or_else(|| Error::unavailable(format!("git did not send {path}")))?;
    // A dialect refuses a file past its own limit unread, so any content of that size will do.
    Ok(File::new(path, blob?.unwrap_or_else(|| vec![0; File::MAX_BYTES + 1])))
}

/// The files of one version. Where each test is a file, nearly all of them turn nothing off, and
/// those are kept apart so that a version costs no more for them.
struct Tree {
    dialect: &'static dyn Dialect,
    files: BTreeMap<String, File>,
    silent: BTreeMap<String, File>,
}

impl Tree {
    fn insert(&mut self, file: File) {
        let map = if self.dialect.is_silent(&file) { &mut self.silent } else { &mut self.files };
        map.insert(file.path().to_owned(), file);
    }

    /// Moves on to a version, and says whether any file that is not silent changed.
    fn apply<'a>(&mut self, version: &'a Version, blobs: &mut Blobs) -> Result<(Step<'a>, bool)> {
        let mut step = Step::new(&version.commit);
        let mut matters = false;
        for change in &version.changes {
            matters |= self.files.contains_key(&change.path);
            let old = self.files.remove(&change.path).or_else(|| self.silent.remove(&change.path));
            if change.after.is_none() {
                step.removed.extend(old);
                continue;
            }
            let file = next_file(blobs, &change.path)?;
            step.added.extend(old.is_none().then(|| file.clone()));
            step.written.push(file.clone());
            self.insert(file);
            matters |= self.files.contains_key(&change.path);
        }
        step.no_file_is_left = self.files.is_empty() && self.silent.is_empty();
        Ok((step, matters))
    }

    /// Silent files count only if they are among `also`.
    fn evaluate(&self, also: &[File]) -> Evaluation {
        let also = also.iter().filter(|file| self.silent.contains_key(file.path()));
        let mut files: Vec<_> = self.files.values().chain(also).collect();
        files.sort_by_key(|file| file.path());
        if files.is_empty() { Evaluation::default() } else { self.dialect.evaluate(&files) }
    }
}
