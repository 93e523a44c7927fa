//! Tells which tests one commit renamed. In doubt it says none: a new disable that is given an
//! old one's age misleads more than an old one that looks new.

use std::collections::{BTreeMap, HashMap};

use crate::{File, text::file_name};
use unskip_model::{Entry, Kind, Target, TestName};

use super::moves;

/// The share of their letters that two names have in common if they look alike.
const LOOKS_ALIKE: f64 = 0.7;

/// The new name of each renamed test. `gone` are the entries of tests that the commit removed,
/// and `new` those of tests that it added.
pub(super) fn find(
    gone: Vec<&Entry>,
    new: Vec<&Entry>,
    removed_files: &[File],
    added_files: &[File],
) -> HashMap<TestName, TestName> {
    if gone.is_empty() || new.is_empty() {
        return HashMap::new();
    }
    let (gone, new) = (by_file(gone), by_file(new));
    let moved = moves::find(
        removed_files.iter().filter(|file| gone.contains_key(file.path())).collect(),
        added_files.iter().filter(|file| new.contains_key(file.path())).collect(),
    );
    let mut renamed = HashMap::new();
    for (&file, before) in &gone {
        let Some(after) = new.get(moved.get(file).copied().unwrap_or(file)) else { continue };
        let pairs = pairs(before, after).into_iter();
        renamed.extend(pairs.map(|(old, new)| (old.first.test.clone(), new.first.test.clone())));
    }
    renamed
}

/// One test, with all that its entries say.
struct Test<'a> {
    first: &'a Entry,
    says: Vec<(&'a Target, Kind, &'a str)>,
}

/// The tests of each file, in their order there.
fn by_file(mut entries: Vec<&Entry>) -> BTreeMap<&str, Vec<Test<'_>>> {
    entries.sort_by_key(|entry| (&entry.test, &entry.target));
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for entries in entries.chunk_by(|one, other| one.test == other.test) {
        let says = entries.iter().map(|e| (&e.target, e.kind, e.reason.as_str())).collect();
        files.entry(entries[0].file.as_str()).or_default().push(Test { first: entries[0], says });
    }
    files.values_mut().for_each(|tests| tests.sort_by_key(|test| test.first.line));
    files
}

fn pairs<'a, 'e>(gone: &'a [Test<'e>], new: &'a [Test<'e>]) -> Vec<(&'a Test<'e>, &'a Test<'e>)> {
    if let ([old], [new]) = (gone, new)
        && (old.is_its_file() || (old.looks_like(new) && old.shares_a_reason(new)))
    {
        return vec![(old, new)];
    }
    let mut alike = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    gone.iter().for_each(|test| alike.entry(&test.says).or_default().0.push(test));
    new.iter().for_each(|test| alike.entry(&test.says).or_default().1.push(test));
    let unambiguous = alike.into_values().filter(|(gone, new)| is_unambiguous(gone, new));
    unambiguous.flat_map(|(gone, new)| gone.into_iter().zip(new)).collect()
}

/// Whether tests that are off in the very same way became these others, in order.
fn is_unambiguous(gone: &[&Test<'_>], new: &[&Test<'_>]) -> bool {
    match (gone, new) {
        ([old], [new]) => {
            let same_place = old.first.source.first_line == new.first.source.first_line;
            same_place || old.shares_a_reason(new) || old.looks_like(new)
        }
        _ if gone.len() != new.len() => false,
        _ => {
            let edits =
                gone.iter().zip(new).map(|(old, new)| edit(&old.first.test, &new.first.test));
            edits.collect::<Vec<_>>().windows(2).all(|pair| pair[0] == pair[1])
        }
    }
}

/// What was replaced by what, between the start and the end that two names share.
fn edit(old: &str, new: &str) -> (Vec<u8>, Vec<u8>) {
    let shared = |(one, other): &(u8, u8)| one == other;
    let start = old.bytes().zip(new.bytes()).take_while(shared).count();
    let (old, new) = (&old.as_bytes()[start..], &new.as_bytes()[start..]);
    let end = old.iter().rev().copied().zip(new.iter().rev().copied()).take_while(shared).count();
    (old[..old.len() - end].to_vec(), new[..new.len() - end].to_vec())
}

impl Test<'_> {
    fn is_its_file(&self) -> bool {
        self.first.test.ends_with(file_name(&self.first.file))
    }

    fn looks_like(&self, other: &Self) -> bool {
        strsim::normalized_levenshtein(&self.first.test, &other.first.test) >= LOOKS_ALIKE
    }

    fn shares_a_reason(&self, other: &Self) -> bool {
        self.says.iter().any(|said| !said.2.is_empty() && other.says.contains(said))
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    /// A test that is a file, as lit has them.
    fn gated(file: &File) -> Entry {
        Entry { kind: Kind::Requires, ..file.entry(file.path().into(), "spirv".into(), 1) }
    }

    #[test]
    fn a_test_that_is_a_file_follows_its_content() {
        let file = |path: &str, body: &str| File::new(path, format!("REQUIRES: spirv\n{body}"));
        let (twin, long) = ("the same in two files", "a line that is long enough to count\n");
        let removed = [
            file("a/one.ll", twin),
            file("a/two.ll", twin),
            file("a/edited.ll", long),
            file("a/deleted.ll", "nothing like any of the added files"),
        ];
        let added = [
            file("b/two.ll", twin),
            file("b/one.ll", twin),
            file("b/other.ll", &format!("{long}and one more")),
            file("b/deleted.ll", "a new test that only has the name"),
        ];
        let (gone, new) = (removed.each_ref().map(gated), added.each_ref().map(gated));

        let renamed = find(gone.iter().collect(), new.iter().collect(), &removed, &added);

        let expected =
            [("a/one.ll", "b/one.ll"), ("a/two.ll", "b/two.ll"), ("a/edited.ll", "b/other.ll")];
        assert_eq!(renamed, expected.map(|(old, new)| (old.into(), new.into())).into());
    }
}
