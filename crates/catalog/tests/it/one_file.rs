//! Checks on a catalog that is one file, for the dialects whose tests share them.

use std::collections::BTreeSet;

use unskip_catalog::{EditAction, Edited, File};

use crate::support::{edit, evaluate, linker, lint, policy, text};

pub type Pairs = BTreeSet<(String, String)>;
pub type Edits<'a> = [(&'a str, &'a str, EditAction)];

/// Each entry as `test@target`.
pub fn entries(file: &File) -> Vec<String> {
    let catalog = evaluate([file]);
    assert_eq!(catalog.problems().next(), None);
    catalog.entries().map(|entry| format!("{}@{}", entry.test, entry.target)).collect()
}

pub fn entry(file: &File, test: &str, target: &str) -> unskip_model::Entry {
    let catalog = evaluate([file]);
    catalog.entries().find(|it| it.test == test && it.target == target).unwrap().clone()
}

/// What would have to be lifted as well, or else why the test stays off.
pub fn blockers(file: &File, test: &str, target: &str) -> Vec<String> {
    let blockers = entry(file, test, target).blockers.into_iter();
    blockers.map(|it| it.lift.map_or(it.why, |(test, target)| format!("{test}@{target}"))).collect()
}

pub fn edited(file: &File, edits: &Edits) -> Edited {
    edit(std::slice::from_ref(file), edits).unwrap()
}

pub fn refusal(file: &File, edits: &Edits) -> String {
    edit(std::slice::from_ref(file), edits).unwrap_err().to_string()
}

/// The lines that an edit takes out and puts in. The file in CRLF must give the same.
pub fn diff(file: &File, edits: &Edits) -> Vec<String> {
    let new = edited(file, edits).files.remove(0);
    let windows = File::new(file.path(), text(file).replace('\n', "\r\n"));
    assert_eq!(text(&edited(&windows, edits).files[0]), text(&new).replace('\n', "\r\n"));
    let excerpts = |file| Vec::from_iter(evaluate([file]).entries().map(|it| it.source.clone()));
    assert_eq!(excerpts(&windows), excerpts(file));
    changed_lines(file, &new)
}

pub fn changed_lines(old: &File, new: &File) -> Vec<String> {
    let diff = similar::TextDiff::from_lines(text(old), text(new));
    let changes = diff.iter_all_changes().filter(|it| it.tag() != similar::ChangeTag::Equal);
    changes.map(|it| format!("{}{}", it.tag(), it.value().trim_end())).collect()
}

/// Each finding but those about tickets, as its rule and line.
pub fn faults(file: &File) -> Vec<String> {
    let findings = lint([file], &policy(), &linker()).into_iter();
    findings
        .filter(|it| it.rule != "no-ticket")
        .map(|it| format!("{} {}", it.rule, it.line))
        .collect()
}

/// Enables the pairs together, and checks with `read` that nothing else changed.
pub fn enable_exactly(file: &File, pairs: &Pairs, read: impl Fn(&File) -> Pairs) -> File {
    let edits: Vec<_> = pairs.iter().map(|(a, b)| (&**a, &**b, EditAction::Enable)).collect();
    let new = edited(file, &edits).files.remove(0);
    assert_eq!(read(&new), &read(file) - pairs);
    new
}

/// Disables a test, and checks with `read` that nothing else changed.
pub fn disable_exactly(file: &File, test: &str, target: &str, read: impl Fn(&File) -> Pairs) {
    let reason = "[GPU-7] hangs: \"it's (not) # *|* \\ ok\"\n{".to_owned();
    let new = edited(file, &[(test, target, EditAction::Disable { reason })]).files.remove(0);
    assert_eq!(read(&new), &read(file) | &Pairs::from([(test.into(), target.into())]));
}

pub fn pairs_of(file: &File) -> Pairs {
    evaluate([file]).entries().map(|it| (it.test.to_string(), it.target.to_string())).collect()
}

/// Splits pairs into sets that have no neighbours in common.
pub fn dealt(pairs: &Pairs, hands: usize) -> impl Iterator<Item = Pairs> {
    (0..hands.min(pairs.len()))
        .map(move |hand| pairs.iter().skip(hand).step_by(hands).cloned().collect())
}
