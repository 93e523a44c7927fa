//! The parts in which two versions differ. Nothing else has to be looked at.

use std::{
    borrow::Cow,
    cell::OnceCell,
    collections::{HashMap, HashSet},
    ops::Deref,
    sync::Arc,
};

use crate::{Dialects, Evaluation, File, Part, history::renames};
use unskip_model::{Entry, TestName};

use super::Key;

/// The new name of each disabled test that two versions of a catalog name differently.
pub fn renamed(dialects: &Dialects, old: &[File], new: &[File]) -> HashMap<TestName, TestName> {
    let files_only_in = |one: &[File], other: &[File]| {
        let paths: HashSet<_> = other.iter().map(File::path).collect();
        Vec::from_iter(one.iter().filter(|file| !paths.contains(file.path())).cloned())
    };
    let (before, after) = (dialects.evaluate(old), dialects.evaluate(new));
    let difference = Difference::between(&before, &after);
    let begun = Vec::from_iter(difference.new_entries());
    difference.renamed(before.entries(), &begun, &files_only_in(old, new), &files_only_in(new, old))
}

pub(super) struct Difference<'a> {
    after: &'a Evaluation,
    old_parts: Vec<&'a Arc<Part>>,
    new_parts: Vec<&'a Arc<Part>>,
    old_tests: OnceCell<HashSet<Cow<'a, str>>>,
    new_tests: OnceCell<HashSet<Cow<'a, str>>>,
    all_tests: OnceCell<HashSet<Cow<'a, str>>>,
}

impl<'a> Difference<'a> {
    pub fn between(before: &'a Evaluation, after: &'a Evaluation) -> Self {
        Self {
            after,
            old_parts: parts_only_in(before, after),
            new_parts: parts_only_in(after, before),
            old_tests: OnceCell::new(),
            new_tests: OnceCell::new(),
            all_tests: OnceCell::new(),
        }
    }

    pub fn old_keys(&self) -> impl Iterator<Item = Key> {
        self.old_parts.iter().flat_map(|part| &part.entries).map(Entry::key)
    }

    pub fn new_entries(&self) -> impl Iterator<Item = EntryRef> {
        self.new_parts.iter().flat_map(|&part| {
            (0..part.entries.len()).map(|index| EntryRef { part: Arc::clone(part), index })
        })
    }

    /// Pairs those of the old entries whose test is gone with those of the new whose test is new.
    pub fn renamed<'e>(
        &self,
        old: impl Iterator<Item = &'e Entry>,
        new: &'e [EntryRef],
        removed_files: &[File],
        added_files: &[File],
    ) -> HashMap<TestName, TestName> {
        let gone = old.filter(|e| self.named(&e.test) && !self.names(&e.test));
        let new = new.iter().map(|entry| &**entry).filter(|e| !self.named(&e.test));
        renames::find(gone.collect(), new.collect(), removed_files, added_files)
    }

    /// Whether a part that changed named this test before.
    pub fn named(&self, test: &TestName) -> bool {
        self.old_tests
            .get_or_init(|| tests(self.old_parts.iter().copied()))
            .contains(&*test.unmarked())
    }

    /// Whether the new version names this test, or the case that it is an instance of.
    pub fn names(&self, test: &TestName) -> bool {
        let name = test.unmarked();
        let among =
            |tests: &HashSet<Cow<str>>| tests.contains(&*name) || tests.contains(test.case());
        among(self.new_tests.get_or_init(|| tests(self.new_parts.iter().copied())))
            || among(self.all_tests.get_or_init(|| tests(&self.after.parts)))
    }

    /// Whether the new version names the tests that are on, too.
    pub fn names_tests(&self) -> bool {
        self.after.tests().next().is_some()
    }
}

fn parts_only_in<'a>(one: &'a Evaluation, other: &Evaluation) -> Vec<&'a Arc<Part>> {
    let shared: HashSet<_> = other.parts.iter().map(Arc::as_ptr).collect();
    one.parts.iter().filter(|part| !shared.contains(&Arc::as_ptr(part))).collect()
}

fn tests<'a>(parts: impl IntoIterator<Item = &'a Arc<Part>>) -> HashSet<Cow<'a, str>> {
    parts.into_iter().flat_map(|part| &part.tests).map(TestName::unmarked).collect()
}

/// An entry, left in its part so that it need not be copied for each version.
#[derive(Clone)]
pub(super) struct EntryRef {
    part: Arc<Part>,
    index: usize,
}

impl From<Entry> for EntryRef {
    fn from(entry: Entry) -> Self {
        Self { part: Arc::new(Part { entries: vec![entry], ..Part::default() }), index: 0 }
    }
}

impl Deref for EntryRef {
    type Target = Entry;

    fn deref(&self) -> &Entry {
        &self.part.entries[self.index]
    }
}
