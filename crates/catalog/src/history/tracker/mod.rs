//! Begins, continues and ends stretches as one version of a catalog follows another.

mod difference;
mod open;
mod unreadable;
mod wipes;

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use unskip_model::{
    CatalogId, Commit, End, EndCause, Entry, Kind, Matching, Since, Target, TestName,
    history::{CatalogHistory, StretchRecord, StretchState},
};

pub use self::difference::renamed;
pub(super) use self::wipes::is_soon_after;
use self::{
    difference::{Difference, EntryRef},
    open::Open,
    unreadable::UnreadableFiles,
};
use crate::{Dialect, EVERYWHERE, Evaluation, File};

type Key = (TestName, Target);

/// What a commit did to a catalog's files.
pub(super) struct Step<'a> {
    pub commit: &'a Commit,
    /// Added or changed.
    pub written: Vec<File>,
    pub added: Vec<File>,
    /// As they last were.
    pub removed: Vec<File>,
    pub no_file_is_left: bool,
}

impl<'a> Step<'a> {
    pub fn new(commit: &'a Commit) -> Self {
        Self { commit, written: vec![], added: vec![], removed: vec![], no_file_is_left: false }
    }
}

fn holds(files: &[File], path: &str) -> bool {
    files.iter().any(|file| file.path() == path)
}

pub(super) struct Tracker<'d> {
    dialect: &'d dyn Dialect,
    catalog: CatalogId,
    /// `None` before the first version.
    previous: Option<Evaluation>,
    open: HashMap<Key, Open>,
    /// The open stretches that only an unreadable file, or an entry for every target, keeps open.
    held: BTreeSet<Key>,
    ended: Vec<StretchRecord>,
    unreadable: UnreadableFiles,
    /// Counts the versions seen.
    clock: u32,
}

impl<'d> Tracker<'d> {
    /// Carries on from a stored history, whose last version evaluates to `previous`, if it has one.
    pub fn new(
        dialect: &'d dyn Dialect,
        catalog: &CatalogId,
        history: CatalogHistory,
        previous: Option<Evaluation>,
    ) -> Self {
        let mut tracker = Self {
            dialect,
            catalog: catalog.clone(),
            previous,
            open: HashMap::new(),
            held: BTreeSet::new(),
            ended: Vec::new(),
            unreadable: UnreadableFiles { now: history.unreadable, faults: history.faults },
            clock: 0,
        };
        for record in history.stretches {
            let StretchState::Present(present) = record.state else {
                tracker.ended.push(record);
                continue;
            };
            let key = (record.test, record.target);
            tracker.held.extend(present.held_by.is_some().then(|| key.clone()));
            let open = Open::stored(record.since, record.earlier_start, record.renames, *present);
            tracker.open.insert(key, open);
        }
        tracker
    }

    pub fn advance(&mut self, step: &Step<'_>, evaluation: Evaluation) {
        self.clock += 1;
        let previous = self.previous.take();
        let nothing = Evaluation::default();
        let difference = Difference::between(previous.as_ref().unwrap_or(&nothing), &evaluation);

        let begun = self.begin_or_continue(step, &difference, previous.is_none());
        let newly_unreadable = self.unreadable.update(step, &evaluation);
        let vanished = self.hold_or_release(step, &difference, newly_unreadable.as_deref());
        if !vanished.is_empty() {
            self.settle(step, &difference, &begun, vanished);
        }
        self.resume_wiped(step.commit, &begun);
        self.previous = Some(evaluation);
    }

    /// Returns the entries that begin a stretch.
    fn begin_or_continue(
        &mut self,
        step: &Step<'_>,
        difference: &Difference<'_>,
        is_first_version: bool,
    ) -> Vec<EntryRef> {
        let mut begun = Vec::new();
        for entry in difference.new_entries() {
            if let Some(open) = self.open.get_mut(&entry.key()) {
                open.continue_with(entry, self.clock);
                continue;
            }
            let at_least = is_first_version || self.unreadable.was_never_read(&entry.file);
            let since = Since { commit: step.commit.clone(), at_least };
            self.open.insert(entry.key(), Open::new(since, entry.clone(), self.clock));
            begun.push(entry);
        }
        begun
    }

    /// Of the stretches that this version does not list, keeps open those that an unreadable file
    /// may still hold, and takes out the rest.
    fn hold_or_release(
        &mut self,
        step: &Step<'_>,
        difference: &Difference<'_>,
        newly_unreadable: Option<&str>,
    ) -> Vec<Open> {
        let is_unlisted = |key: &Key| self.open.get(key).is_some_and(|o| o.seen_at != self.clock);
        let suspects = difference.old_keys().chain(std::mem::take(&mut self.held));
        let unlisted: BTreeSet<Key> = suspects.filter(is_unlisted).collect();

        let mut vanished = Vec::new();
        for key in unlisted.iter().cloned() {
            let Some(mut open) = self.open.remove(&key) else { continue };
            let may_have_moved = || {
                !difference.names(&key.0)
                    && (difference.names_tests() || holds(&step.removed, &open.entry.file))
            };
            let holder = [Some(open.entry.file.as_str()), open.held_by.as_deref()]
                .into_iter()
                .flatten()
                .find(|file| self.unreadable.contains(file))
                .or_else(|| newly_unreadable.filter(|_| may_have_moved()));
            open.held_by = holder.map(str::to_owned);
            if let Some(wide) = self.listed_everywhere(&open, &unlisted) {
                open.continue_under(wide);
            }
            if open.held_by.is_some() {
                self.held.insert(key.clone());
                self.open.insert(key, open);
            } else {
                vanished.push(open);
            }
        }
        vanished
    }

    /// The entry of its file that now turns the same test off on every target, in the same way.
    /// Another file's will not do: a file for one version goes when that is no longer tested.
    fn listed_everywhere(&self, narrow: &Open, unlisted: &BTreeSet<Key>) -> Option<&Entry> {
        let key = (narrow.entry.test.clone(), EVERYWHERE.into());
        let wide = self.open.get(&key).filter(|_| !unlisted.contains(&key))?;
        let is_alike = wide.entry.kind == narrow.entry.kind && wide.entry.file == narrow.entry.file;
        is_alike.then_some(&*wide.entry)
    }

    /// Hands each vanished stretch to the entry that continues it, or ends it.
    fn settle(
        &mut self,
        step: &Step<'_>,
        difference: &Difference<'_>,
        begun: &[EntryRef],
        vanished: Vec<Open>,
    ) {
        let gone = vanished.iter().map(|open| &*open.entry);
        let renamed = difference.renamed(gone, begun, &step.removed, &step.added);
        let begun_targets = begun.iter().map(|it| (it.test.as_str(), &it.target)).into_group_map();

        let emptied = wipes::emptied_files(step, difference, &vanished);

        for open in vanished {
            let (test, target) = open.entry.key();
            let name = renamed.get(&test).cloned().unwrap_or_else(|| self.case_of(&test, &target));
            if let Some(heir) = self.open.get_mut(&(name.clone(), target.clone())) {
                heir.take_over(open, step.commit);
                continue;
            }
            // A test that no longer fails as expected, since it no longer runs, has not come back.
            let wider = begun_targets
                .get(&*name)
                .into_iter()
                .flatten()
                .map(|&it| (name.clone(), it.clone()));
            let turns_off = |key: &Key| {
                let kind = self.open.get(key).map(|heir| heir.entry.kind);
                matches!(kind, Some(Kind::Disabled | Kind::Unsupported))
                    && self.dialect.covers(&key.1, &target)
            };
            let wider = wider.filter(|_| open.entry.kind == Kind::Xfail).find(turns_off);
            if let Some(heir) = wider.and_then(|key| self.open.get_mut(&key)) {
                heir.inherit_age(&open, step.commit);
                continue;
            }
            // `amd_linux` cut down to `gfx942` ends, but on gfx942 the test never came back.
            let narrower = begun_targets.get(&*name).into_iter().flatten();
            for &narrow in narrower.filter(|narrow| self.dialect.covers(&target, narrow)) {
                if let Some(heir) = self.open.get_mut(&(name.clone(), narrow.clone())) {
                    heir.inherit_age(&open, step.commit);
                }
            }
            let cause = end_cause(step, difference, &name, open.entry.matching);
            let is_lost = emptied.contains(&open.entry.file);
            let is_wiped = cause == EndCause::TestRemoved || is_lost;
            let is_emptied = is_lost && !holds(&step.removed, &open.entry.file);
            let end = End { commit: step.commit.clone(), cause };
            self.ended.push(open.end(&self.catalog, end, is_wiped, is_emptied));
        }
        if !renamed.is_empty() {
            for stretch in &mut self.ended {
                stretch.test = renamed.get(&stretch.test).unwrap_or(&stretch.test).clone();
            }
        }
    }

    /// The case whose entry now covers a template instance on a target, else the test itself.
    fn case_of(&self, test: &TestName, target: &Target) -> TestName {
        let case = (TestName::from(test.case()), target.clone());
        let covers = self.open.get(&case).is_some_and(|open| open.entry.matching == Matching::Case);
        if covers { case.0 } else { test.clone() }
    }

    /// `head` is the last version with all its files, silent or not.
    pub fn finish(self, head: &Evaluation) -> CatalogHistory {
        let mut reenabled = HashMap::new();
        for stretch in &self.ended {
            let Some(End { commit, cause: EndCause::Reenabled }) = stretch.end() else { continue };
            for name in [stretch.test.as_str(), stretch.test.case()] {
                let latest = reenabled.entry((name, &stretch.target)).or_insert(commit.at);
                *latest = commit.at.max(*latest);
            }
        }
        let mut open: Vec<_> = self.open.into_iter().collect();
        open.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
        let off = open.iter().map(|((test, _), _)| test);
        let tests: BTreeSet<_> = head.tests().chain(off).cloned().collect();
        let present: Vec<_> = open
            .into_iter()
            .map(|((test, target), open)| {
                // One instance may have come back while another, and so the case, stayed off.
                let at = reenabled.get(&(test.as_str(), &target)).copied();
                let at = at.filter(|&at| at <= open.since.commit.at);
                open.present(&self.catalog, at)
            })
            .collect();

        let mut stretches = self.ended;
        stretches.extend(present);
        let UnreadableFiles { now, faults } = self.unreadable;
        CatalogHistory { stretches, tests: tests.into_iter().collect(), unreadable: now, faults }
    }
}

/// Only a format that names the tests which are on can tell that one is gone.
fn end_cause(
    step: &Step<'_>,
    difference: &Difference<'_>,
    test: &TestName,
    matching: Matching,
) -> EndCause {
    let is_one_test = matches!(matching, Matching::Exact | Matching::Case);
    let would_be_named = difference.named(test) || (is_one_test && difference.names_tests());
    if step.no_file_is_left || (would_be_named && !difference.names(test)) {
        EndCause::TestRemoved
    } else {
        EndCause::Reenabled
    }
}
