//! Finds which of many patterns match a name, without trying each of them.
//!
//! Nearly every pattern has a word that is in all the names which it matches. One pass over a name
//! finds all such words, and only their patterns are tried.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use itertools::Itertools;
use regex_syntax::hir::{Hir, HirKind};
use unskip_model::{Entry, Matching, TestName};

use crate::{Pattern, matching::is_regex, node_id};

/// A name has to hold at least one of these words.
type AnyOf = Vec<Vec<u8>>;

#[derive(Debug, Default)]
pub struct Patterns {
    all: Vec<Pattern>,
    /// These and the rest are positions in `all`.
    by_spelling: HashMap<String, Vec<usize>>,
    /// pytest's ids and paths, in their dotted form.
    by_node: HashMap<String, Vec<usize>>,
    has_paths: bool,
    words: Option<AhoCorasick>,
    by_word: Vec<Vec<usize>>,
    wordless: Vec<usize>,
}

impl Patterns {
    pub fn new<'a>(patterns: impl IntoIterator<Item = (&'a TestName, Matching)>) -> Self {
        let all: Vec<_> = patterns.into_iter().map(|(it, how)| Pattern::new(it, how)).collect();
        let (mut index, mut required) = (Self::default(), Vec::new());
        for (at, pattern) in all.iter().enumerate() {
            index.by_spelling.entry(pattern.spelling.to_string()).or_default().push(at);
            let node = match pattern.matching {
                Matching::Exact | Matching::Case | Matching::Parameter => continue,
                Matching::Pytest => node_id::root(&pattern.spelling),
                Matching::PytestExact | Matching::Path => node_id::dotted(&pattern.spelling),
                _ => {
                    required.push((at, required_by(pattern)));
                    continue;
                }
            };
            index.by_node.entry(node.into_owned()).or_default().push(at);
            index.has_paths |= pattern.matching == Matching::Path;
        }
        index.file_by_word(&required);
        Self { all, ..index }
    }

    pub fn of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        Self::new(entries.into_iter().map(|entry| (&entry.test, entry.matching)))
    }

    /// The positions of those that match, in order.
    pub fn matching(&self, test: &TestName) -> Vec<usize> {
        let found = self.words.iter().flat_map(|words| words.find_overlapping_iter(test.as_str()));
        let words = found.map(|word| word.pattern().as_usize()).sorted_unstable().dedup();
        let spellings = [test.as_str(), test.case()].into_iter().chain(node_id::parameters(test));
        let spelled = spellings.filter_map(|it| self.by_spelling.get(it));
        let lists = words.map(|word| &self.by_word[word]).chain(spelled);
        let others = self.wordless.iter().copied().chain(self.nodes_over(test));
        let candidates = lists.flatten().copied().chain(others).sorted_unstable().dedup();
        candidates.filter(|&at| self.all[at].matches(test)).collect()
    }

    fn nodes_over(&self, test: &str) -> Vec<usize> {
        if self.by_node.is_empty() {
            return Vec::new();
        }
        let name = node_id::dotted(test);
        let paths = self.has_paths.then(|| node_id::stretches(&name)).into_iter().flatten();
        let nodes = node_id::ancestors(&name).chain(paths);
        nodes.filter_map(|node| self.by_node.get(node)).flatten().copied().collect()
    }

    pub fn any_matches(&self, test: &TestName) -> bool {
        !self.matching(test).is_empty()
    }

    /// The positions of those that match any of the tests, in order.
    pub fn matching_any<'a>(&self, tests: impl IntoIterator<Item = &'a TestName>) -> Vec<usize> {
        let mut is_matched = vec![false; self.all.len()];
        tests.into_iter().flat_map(|it| self.matching(it)).for_each(|at| is_matched[at] = true);
        (0..is_matched.len()).filter(|&at| is_matched[at]).collect()
    }

    /// Each pattern goes under the words that the fewest others share, as a suite's name is shared.
    fn file_by_word(&mut self, required: &[(usize, Vec<AnyOf>)]) {
        let uses = required.iter().flat_map(|(_, choices)| choices).flatten().counts();
        let cost = |words: &&AnyOf| {
            let shared = words.iter().map(|word| uses[word]).max();
            (shared, Reverse(shortest(words)))
        };
        let mut by_word = BTreeMap::<&[u8], Vec<usize>>::new();
        for (at, choices) in required {
            match choices.iter().min_by_key(cost) {
                Some(words) => words.iter().for_each(|it| by_word.entry(it).or_default().push(*at)),
                None => self.wordless.push(*at),
            }
        }
        if by_word.is_empty() {
            return;
        }
        // A catalog's history makes an index for each version, so it has to be quick to build.
        let mut builder = AhoCorasick::builder();
        // pytest's keywords hold in any letter case.
        builder.ascii_case_insensitive(true);
        match builder.kind(Some(AhoCorasickKind::ContiguousNFA)).build(by_word.keys()) {
            Ok(words) => {
                (self.words, self.by_word) = (Some(words), by_word.into_values().collect())
            }
            Err(_) => self.wordless.extend(by_word.into_values().flatten()),
        }
    }
}

fn shortest(words: &AnyOf) -> Option<usize> {
    words.iter().map(Vec::len).min()
}

/// A name that the pattern matches meets every one of these.
fn required_by(pattern: &Pattern) -> Vec<AnyOf> {
    if pattern.matching == Matching::Keyword {
        // A dot may stand for a slash, and only ASCII is found in either case.
        let (_, word) = node_id::keyword(&pattern.spelling);
        let words = word.split(|it: char| it == '.' || !it.is_ascii()).filter(|it| !it.is_empty());
        return words.map(|word| vec![word.into()]).collect();
    }
    if matches!(pattern.matching, Matching::Gtest | Matching::NodeId) {
        let name = pattern.spelling.unmarked();
        let last = name.trim_end_matches(".py").rsplit(['/', '.', ':']).next();
        return last.filter(|it| !it.is_empty()).map(|it| vec![it.into()]).into_iter().collect();
    }
    if pattern.matching == Matching::Glob && node_id::is_one(&pattern.spelling) {
        let dotted = node_id::dotted(&pattern.spelling);
        let words = dotted.split(['*', '?', '.']).filter(|word| !word.is_empty());
        return words.map(|word| vec![word.into()]).collect();
    }
    if pattern.matching == Matching::Glob || !is_regex(&pattern.spelling) {
        let words = pattern.spelling.split(['*', '?']).filter(|word| !word.is_empty());
        return words.map(|word| vec![word.into()]).collect();
    }
    regex_syntax::parse(&pattern.expression()).map(|it| required_in(&it)).unwrap_or_default()
}

fn required_in(expression: &Hir) -> Vec<AnyOf> {
    match expression.kind() {
        HirKind::Literal(literal) => vec![vec![literal.0.to_vec()]],
        HirKind::Capture(group) => required_in(&group.sub),
        HirKind::Repetition(repeated) if repeated.min > 0 => required_in(&repeated.sub),
        HirKind::Concat(parts) => parts.iter().flat_map(required_in).collect(),
        HirKind::Alternation(branches) => {
            let longest = |branch| required_in(branch).into_iter().max_by_key(shortest);
            let of_each: Option<Vec<AnyOf>> = branches.iter().map(longest).collect();
            of_each.map(|words| words.concat()).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    const OF_NAMES: &[&str] = &["a", "b", "ab", "é", ".", " - ", "A", "*", "/", "::", "[a]"];
    const OF_PATTERNS: &[&str] = &[
        "a", "b", "ab", "é", " - ", "*", "?", ".", ".*", "|", "(a|bb)", "(ab)?", "[ab]", "(?i)",
        "+", "(?!b)", "(", "^", r"\.", "/", "::", "[a]",
    ];
    const KINDS: &[Matching] = &[
        Matching::Exact,
        Matching::Case,
        Matching::Glob,
        Matching::Regex,
        Matching::Suffix,
        Matching::Substring,
        Matching::Pytest,
        Matching::PytestExact,
        Matching::Keyword,
        Matching::Path,
        Matching::Parameter,
    ];

    fn text(pieces: &'static [&'static str]) -> impl Strategy<Value = TestName> {
        vec(select(pieces), 0..5).prop_map(|pieces| pieces.concat().into())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(7),
            failure_persistence: None,
            ..ProptestConfig::with_cases(100)
        })]

        #[test]
        fn the_index_finds_what_trying_each_pattern_does(
            patterns in vec((text(OF_PATTERNS), select(KINDS)), 0..12),
            names in vec(text(OF_NAMES), 20),
        ) {
            let index = Patterns::new(patterns.iter().map(|(it, how)| (it, *how)));
            let each: Vec<_> = patterns.iter().map(|(it, how)| Pattern::new(it, *how)).collect();
            for name in names.iter().chain(patterns.iter().map(|(spelling, _)| spelling)) {
                let expected: Vec<_> = (0..each.len()).filter(|&at| each[at].matches(name)).collect();
                prop_assert_eq!(index.matching(name), expected);
            }
        }

        #[test]
        fn a_glob_matches_what_its_regular_expression_does(
            glob in text(&["a", "b", "é", "*", "?"]),
            names in vec(text(OF_NAMES), 20),
        ) {
            let expression = glob.replace('?', ".").replace('*', ".*").into();
            let expression = Pattern::new(&expression, Matching::Regex);
            let glob = Pattern::new(&glob, Matching::Glob);
            for name in &names {
                prop_assert_eq!(glob.matches(name), expression.matches(name));
            }
        }
    }

    #[test]
    fn patterns_that_share_their_longest_word_are_told_apart() {
        for (shape, how) in
            [("Memory/*.N{}_*", Matching::Glob), ("Memory/.*N{}_.*", Matching::Regex)]
        {
            let numbered = |number: usize| shape.replace("{}", &number.to_string()).into();
            let patterns: Vec<TestName> = (0..50).map(numbered).collect();
            let index = Patterns::new(patterns.iter().map(|it| (it, how)));
            assert!(index.wordless.is_empty() && index.by_word.iter().all(|it| it.len() == 1));
            assert_eq!(index.matching(&"Memory/Copy.N17_int".into()), [17]);
        }
    }
}
