//! Takes the versions of one catalog in turn, and parses each version of a file once.

use std::collections::BTreeMap;

use unskip_model::{CatalogId, Commit, history::CatalogHistory};

use super::tracker::{Step, Tracker};
use crate::{Dialect, Evaluation, File};

pub struct Replay<'d> {
    tree: Tree<'d>,
    tracker: Tracker<'d>,
    has_begun: bool,
    /// Newer versions of the tree's files that have the same gist, and so have not been parsed.
    put_off: BTreeMap<String, File>,
    /// The last commit that changed one of those.
    put_off_at: Option<Commit>,
}

impl<'d> Replay<'d> {
    /// It goes on from the history that is `known`, at whose end the catalog had the files `base`.
    pub fn new(
        dialect: &'d dyn Dialect,
        catalog: &CatalogId,
        known: Option<CatalogHistory>,
        base: Vec<File>,
    ) -> Self {
        let mut tree = Tree { dialect, files: BTreeMap::new(), silent: BTreeMap::new() };
        base.into_iter().for_each(|file| tree.insert(file));
        let has_begun = known.is_some();
        let previous = has_begun.then(|| tree.evaluate(&[]));
        let tracker = Tracker::new(dialect, catalog, known.unwrap_or_default(), previous);
        Self { tree, tracker, has_begun, put_off: BTreeMap::new(), put_off_at: None }
    }

    pub fn advance<'a>(
        &mut self,
        commit: &Commit,
        written: Vec<File>,
        removed: impl Iterator<Item = &'a str>,
    ) {
        let (alike, written): (Vec<_>, Vec<_>) =
            written.into_iter().partition(|file| self.tree.has_gist_of(file));
        let removed: Vec<_> = removed.collect();
        written.iter().for_each(|file| _ = self.put_off.remove(file.path()));
        // A move is told by comparing with the version just before.
        let due = removed.iter().filter_map(|&path| self.put_off.remove(path)).collect();
        self.catch_up(due);
        if !alike.is_empty() {
            self.put_off_at = Some(commit.clone());
            self.put_off.extend(alike.into_iter().map(|file| (file.path().to_owned(), file)));
        }
        self.take(commit, written, &removed);
    }

    fn catch_up(&mut self, files: Vec<File>) {
        if let Some(commit) = self.put_off_at.clone().filter(|_| !files.is_empty()) {
            self.take(&commit, files, &[]);
        }
    }

    fn take(&mut self, commit: &Commit, written: Vec<File>, removed: &[&str]) {
        let (tree, mut step) = (&mut self.tree, Step::new(commit));
        let mut matters = !std::mem::replace(&mut self.has_begun, true);
        for &path in removed {
            matters |= tree.files.contains_key(path);
            step.removed.extend(tree.remove(path));
        }
        for file in &written {
            matters |= tree.files.contains_key(file.path());
            step.added.extend(tree.remove(file.path()).is_none().then(|| file.clone()));
            tree.insert(file.clone());
            matters |= tree.files.contains_key(file.path());
        }
        step.written = written;
        step.no_file_is_left = tree.files.is_empty() && tree.silent.is_empty();
        if matters {
            self.tracker.advance(&step, tree.evaluate(&step.written));
        }
    }

    pub fn finish(mut self) -> CatalogHistory {
        let due = std::mem::take(&mut self.put_off);
        self.catch_up(due.into_values().collect());
        let silent: Vec<_> = self.tree.silent.values().cloned().collect();
        self.tracker.finish(&self.tree.evaluate(&silent))
    }
}

/// The files of one version. Where each test is a file, nearly all of them turn nothing off, and
/// those are kept apart so that a version costs no more for them.
struct Tree<'d> {
    dialect: &'d dyn Dialect,
    files: BTreeMap<String, File>,
    silent: BTreeMap<String, File>,
}

impl<'d> Tree<'d> {
    fn insert(&mut self, file: File) {
        let map = if self.dialect.is_silent(&file) { &mut self.silent } else { &mut self.files };
        map.insert(file.path().to_owned(), file);
    }

    fn has_gist_of(&self, file: &File) -> bool {
        let present = self.files.get(file.path()).and_then(|it| self.dialect.gist(it));
        present.is_some() && present == self.dialect.gist(file)
    }

    fn remove(&mut self, path: &str) -> Option<File> {
        self.files.remove(path).or_else(|| self.silent.remove(path))
    }

    /// Silent files count only if they are among `also`.
    fn evaluate(&self, also: &[File]) -> Evaluation {
        let also = also.iter().filter(|file| self.silent.contains_key(file.path()));
        let mut files: Vec<_> = self.files.values().chain(also).collect();
        files.sort_by_key(|file| file.path());
        if files.is_empty() { Evaluation::default() } else { self.dialect.evaluate(&files) }
    }
}
