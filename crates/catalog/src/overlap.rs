//! Entries that turn the same tests off, in catalogs whose entries are patterns.
//!
//! One entry covers another if it matches the other's spelling: `*Graph*` covers `Smoke/Graph.*`.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use regex::RegexBuilder;
use unskip_model::{Blocker, Entry, Matching, Target, TestName, wording};

use crate::{
    Edit, EditAction, File, Pattern, Patterns, Problem, limits::COMPILED_BYTES, matching::is_regex,
};

const MAX_ENTRIES: usize = 10_000;
const MAX_PATTERNS: usize = 1_000;
const MAX_NAMED: usize = 50;

/// Finds the entries that match a name without trying each of them.
pub(crate) struct Index<'a> {
    by_spelling: HashMap<&'a str, Vec<&'a Entry>>,
    /// One for each of `patterns`.
    with_patterns: Vec<&'a Entry>,
    patterns: Patterns,
    /// The lengths of the plain names that match as suffixes.
    suffix_lengths: BTreeSet<usize>,
}

impl<'a> Index<'a> {
    pub fn new(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let (mut by_spelling, mut with_patterns) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        let mut suffix_lengths = BTreeSet::new();
        for entry in entries.into_iter().filter(|entry| entry.inert.is_none()) {
            let same = by_spelling.entry(entry.test.as_str()).or_default();
            if same.is_empty() && is_pattern(entry) {
                with_patterns.push(entry);
            } else if same.is_empty() && entry.matching == Matching::Suffix {
                suffix_lengths.insert(entry.test.len());
            }
            same.push(entry);
        }
        let patterns = Patterns::of(with_patterns.iter().copied());
        Self { by_spelling, with_patterns, patterns, suffix_lengths }
    }

    /// On any target, in the order of the file.
    pub fn covering(&self, test: &TestName) -> Vec<&'a Entry> {
        let lengths = self.suffix_lengths.range(..test.len());
        let suffixes = lengths.filter_map(|length| test.get(test.len() - length..));
        let patterns = self.patterns.matching(test).into_iter().map(|at| self.with_patterns[at]);
        let spellings = suffixes.chain([test.as_str()]).chain(patterns.map(|it| it.test.as_str()));
        let entries = spellings.filter_map(|name| self.by_spelling.get(name)).flatten().copied();
        let entries = entries.sorted_by_key(|entry| (entry.line, &entry.test, &entry.target));
        entries.dedup_by_key(|entry| (&entry.test, &entry.target)).collect()
    }
}

fn is_pattern(entry: &Entry) -> bool {
    match entry.matching {
        Matching::Exact | Matching::Case => false,
        Matching::Glob => entry.test.contains(['*', '?']),
        _ => is_regex(&entry.test),
    }
}

/// Why a regular expression does not compile. Look-around is left to upstream to judge.
pub(crate) fn regex_fault(pattern: &str) -> Option<String> {
    let is_judged = is_regex(pattern) && !pattern.contains("(?");
    let compile = || RegexBuilder::new(pattern).size_limit(COMPILED_BYTES).build();
    let message = is_judged.then(compile)?.err()?.to_string();
    Some(message.rsplit("error: ").next().unwrap_or_default().to_owned())
}

/// Every pattern could cover every entry, so their numbers are bounded.
pub(crate) fn check_size(file: &File, entries: usize, patterns: usize) -> Result<(), Problem> {
    match (entries > MAX_ENTRIES, patterns > MAX_PATTERNS) {
        (true, _) => Err(file.problem(1, format!("more than {MAX_ENTRIES} entries"))),
        (_, true) => Err(file.problem(1, format!("more than {MAX_PATTERNS} different patterns"))),
        _ => Ok(()),
    }
}

pub(crate) fn count_patterns(entries: &[Entry]) -> usize {
    entries.iter().filter(|entry| is_pattern(entry)).unique_by(|entry| &entry.test).count()
}

/// The covering entries that, between them, keep a test off in each of the runs of its own entry.
pub(crate) fn blockers<Run>(
    entry: &Entry,
    mut covering: Vec<&Entry>,
    runs: &[Run],
    applies: impl Fn(&Target, &Run) -> bool,
) -> Vec<Blocker> {
    covering.retain(|other| (&other.test, &other.target) != (&entry.test, &entry.target));
    if !runs.iter().all(|run| covering.iter().any(|other| applies(&other.target, run))) {
        return Vec::new();
    }
    covering.retain(|other| runs.iter().any(|run| applies(&other.target, run)));
    let blocker = |Entry { test, target, line, .. }: &Entry| Blocker {
        why: match *test == entry.test {
            true => format!("It is also listed for {target}, at line {line}."),
            false => format!("`{test}` also excludes it on {target}, at line {line}."),
        },
        lift: Some((test.clone(), target.clone())),
    };
    covering.into_iter().take(MAX_NAMED).map(blocker).collect()
}

/// Names what still applies on a part of each lifted target, which no blocker says.
pub(crate) fn still_off(
    before: &[Entry],
    after: &[Entry],
    edits: &[Edit],
    meet: impl Fn(&Target, &Target) -> bool,
    covers: impl Fn(&Target, &Target) -> bool,
) -> Vec<String> {
    let asked = edits.iter().filter(|edit| edit.action == EditAction::Enable);
    let asked: HashSet<_> = asked.map(|edit| (&edit.test, &edit.target)).collect();
    let index = Index::new(after);
    let mut notes = Vec::new();
    for lifted in before.iter().filter(|entry| asked.contains(&(&entry.test, &entry.target))) {
        let Entry { test, target, .. } = lifted;
        let is_news = |other: &&Entry| {
            let pair = Some(other.key());
            let is_told = lifted.blockers.iter().any(|blocker| blocker.lift == pair)
                || (other.test == *test && covers(target, &other.target));
            !is_told && meet(target, &other.target)
        };
        let wider = index.covering(test);
        if let Some(others) = named(wider.iter().copied().filter(is_news)) {
            notes.push(format!("In part of {target}, {test} stays off through {others}."));
        }
        if is_pattern(lifted) {
            let pattern = Pattern::new(test, lifted.matching);
            let within = |other: &&Entry| other.test != *test && pattern.matches(&other.test);
            if let Some(others) = named(after.iter().filter(within).filter(is_news)) {
                notes.push(format!("Some tests of {test} have entries that stay: {others}."));
            }
        }
    }
    notes
}

fn named<'a>(entries: impl Iterator<Item = &'a Entry>) -> Option<String> {
    let mut names: Vec<_> = entries.map(|it| format!("`{}` on {}", it.test, it.target)).collect();
    if names.len() > MAX_NAMED {
        let more = names.split_off(MAX_NAMED).len();
        names.push(format!("{more} more"));
    }
    (!names.is_empty()).then(|| wording::list(names))
}
