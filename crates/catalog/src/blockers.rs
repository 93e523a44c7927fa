//! Entries that keep the same tests off, in lists whose targets are made of parts.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use unskip_model::{Blocker, Entry, Matching, Target, TestName};

use crate::{EVERYWHERE, Evaluation, File, Part, Patterns, Problem};

const MAX_NAMED: usize = 50;

/// Whether all that the first target says holds on the second.
type Includes = fn(&Target, &Target) -> bool;

/// `gfx11` includes `windows/gfx11`.
fn includes(wide: &Target, narrow: &Target) -> bool {
    has_parts(wide, narrow, |part, own| part == own)
}

/// `gfx11` includes `gfx1151` too.
pub(crate) fn includes_by_family(wide: &Target, narrow: &Target) -> bool {
    has_parts(wide, narrow, |part, own| match own.strip_prefix(part) {
        Some("") => true,
        Some(rest) => part.starts_with("gfx") && rest.starts_with(char::is_alphanumeric),
        None => false,
    })
}

fn has_parts(wide: &Target, narrow: &Target, holds_on: impl Fn(&str, &str) -> bool) -> bool {
    // The words of a script's condition are not tags that all hold.
    let is_code = narrow.split(' ').any(|word| matches!(word, "not" | "or" | "==" | "!=" | "in"));
    let has = |part: &str| !is_code && narrow.split(['/', ' ']).any(|own| holds_on(part, own));
    wide == narrow || wide.split(['/', ' ']).all(|part| part == EVERYWHERE || has(part))
}

/// The entries of one file, each with those beside it that cover it.
pub(crate) fn part(mut entries: Vec<Entry>, includes: Includes) -> Part {
    let index = Index::new(&entries, includes);
    let found: Vec<_> = entries.iter().map(|entry| index.over(entry, |_| true)).collect();
    entries.iter_mut().zip(found).for_each(|(entry, blockers)| entry.blockers = blockers);
    Part { entries, ..Part::default() }
}

/// A catalog whose files are each read by themselves.
pub(crate) fn evaluate(
    files: &[&File],
    read: impl Fn(&File) -> Result<Vec<Entry>, Problem>,
) -> Evaluation {
    let of_file = |file| read(file).map_or_else(Part::from, |entries| part(entries, includes));
    let mut catalog = files.iter().map(|&file| file.memo(&[], || of_file(file))).collect();
    join(&mut catalog, includes);
    catalog
}

/// Drops what several files repeat, and adds what covers an entry from another file.
pub(crate) fn join(catalog: &mut Evaluation, includes: Includes) {
    if !files_meet(catalog, includes) {
        return;
    }
    catalog.drop_repeats();
    let before = catalog.clone();
    let index = Index::new(before.entries(), includes);
    for (part, kept) in before.parts.iter().zip(&mut catalog.parts) {
        for (at, entry) in part.entries.iter().enumerate() {
            let blockers = index.over(entry, |other| other.file != entry.file);
            if !blockers.is_empty() {
                Arc::make_mut(kept).entries[at].blockers.extend(blockers);
            }
        }
    }
}

/// Most catalogs of several files have one for each target.
fn files_meet(catalog: &Evaluation, includes: Includes) -> bool {
    let targets_of = |part: &Part| -> HashSet<Target> {
        let runs = part.entries.chunk_by(|one, next| one.target == next.target);
        runs.map(|run| run[0].target.clone()).collect()
    };
    let all: Vec<_> = catalog.parts.iter().map(|part| targets_of(part)).collect();
    let meet = |one: &Target, other: &Target| includes(one, other) || includes(other, one);
    all.iter().enumerate().any(|(at, own)| {
        all[..at].iter().flatten().any(|other| own.iter().any(|it| meet(it, other)))
    })
}

struct Index<'a> {
    includes: Includes,
    patterns: Patterns,
    /// For each of those, its entries.
    entries: Vec<Vec<&'a Entry>>,
}

impl<'a> Index<'a> {
    fn new(all: impl IntoIterator<Item = &'a Entry>, includes: Includes) -> Self {
        let mut positions = HashMap::<(&TestName, Matching), usize>::new();
        let mut entries: Vec<Vec<&Entry>> = Vec::new();
        for entry in all.into_iter().filter(|entry| entry.inert.is_none()) {
            let at = *positions.entry((&entry.test, entry.matching)).or_insert(entries.len());
            entries.resize_with(entries.len().max(at + 1), Vec::new);
            entries[at].push(entry);
        }
        Self { includes, patterns: Patterns::of(entries.iter().map(|same| same[0])), entries }
    }

    fn over(&self, entry: &Entry, counts: impl Fn(&Entry) -> bool) -> Vec<Blocker> {
        let covers = |other: &&&Entry| {
            (&other.test, &other.target) != (&entry.test, &entry.target)
                && (self.includes)(&other.target, &entry.target)
                && counts(other)
        };
        let blocker = |Entry { test, target, .. }: &Entry| {
            let place = if *target == EVERYWHERE { "every target" } else { target };
            let why = format!("The list for {place} also has `{test}`, which matches it.");
            Blocker { why, lift: Some((test.clone(), target.clone())) }
        };
        let others =
            self.patterns.matching(&entry.test).into_iter().flat_map(|at| &self.entries[at]);
        others.filter(covers).take(MAX_NAMED).map(|other| blocker(other)).collect()
    }
}
