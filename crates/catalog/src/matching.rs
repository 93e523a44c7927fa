//! Which names in results an entry covers, as each upstream decides it.

use regex::{Regex, RegexBuilder};
use unskip_model::{Entry, Matching, TestName};

use crate::limits::COMPILED_BYTES;

/// Whether an entry covers a test. To try many names, make a [`Pattern`] once.
pub fn matches(entry: &Entry, test: &TestName) -> bool {
    Pattern::new(&entry.test, entry.matching).matches(test)
}

/// The one test that is a file and is meant by a longer or a shorter path, such as its file name.
pub fn full_name<'a>(
    typed: &str,
    known: impl Iterator<Item = &'a TestName>,
) -> Option<&'a TestName> {
    let ends_in =
        |path: &str, end: &str| path.strip_suffix(end).is_some_and(|it| it.ends_with('/'));
    let is_in_suite = |name: &str| {
        typed
            .strip_suffix(name)
            .is_some_and(|root| root.ends_with("test/") || root.ends_with("tests/"))
    };
    let (mut longer, mut shorter) = (Vec::new(), Vec::new());
    for name in known {
        match name {
            _ if *name == typed => return Some(name),
            _ if ends_in(name, typed) => longer.push(name),
            _ if is_in_suite(name) => shorter.push(name),
            _ => {}
        }
    }
    match longer[..] {
        [] => shorter.into_iter().max_by_key(|name| name.len()),
        [only] => Some(only),
        _ => None,
    }
}

/// An entry's test or pattern, ready to be compared with names.
#[derive(Debug, Clone)]
pub struct Pattern(Comparison);

#[derive(Debug, Clone)]
enum Comparison {
    Name(TestName),
    Case(TestName),
    Regex(Regex),
    /// Python reads these upstream, and they do use look-ahead.
    Backtracking(fancy_regex::Regex),
}

impl Pattern {
    /// An expression that cannot be compiled matches only its own spelling.
    pub fn new(pattern: &TestName, matching: Matching) -> Self {
        let expression =
            match matching {
                Matching::Exact => return Self(Comparison::Name(pattern.clone())),
                Matching::Case => return Self(Comparison::Case(pattern.clone())),
                Matching::Glob => {
                    let escaped = regex::escape(pattern);
                    format!("^{}$", escaped.replace(r"\*", ".*").replace(r"\?", "."))
                }
                Matching::Regex => {
                    let mut builder = fancy_regex::RegexBuilder::new(&format!("^(?:{pattern})$"));
                    let compiled = builder.delegate_size_limit(COMPILED_BYTES).build();
                    return Self(compiled.map_or_else(
                        |_| Comparison::Name(pattern.clone()),
                        Comparison::Backtracking,
                    ));
                }
                // Upstream appends the anchor as text, so it binds to the last alternative alone.
                Matching::Suffix => format!("{pattern}$"),
                Matching::Substring => pattern.to_string(),
            };
        let compiled = RegexBuilder::new(&expression).size_limit(COMPILED_BYTES).build();
        Self(compiled.map_or_else(|_| Comparison::Name(pattern.clone()), Comparison::Regex))
    }

    pub fn matches(&self, test: &TestName) -> bool {
        match &self.0 {
            Comparison::Name(name) => name == test,
            Comparison::Case(case) => case == test || *case == test.case(),
            Comparison::Regex(regex) => regex.is_match(test),
            Comparison::Backtracking(regex) => regex.is_match(test.as_str()).unwrap_or(false),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_matching_is_anchored_as_upstream_anchors_it() {
        let names = ["Add", "Add - int", "FastAdd", "Add2"];
        let covered = |pattern: &str, matching| -> Vec<&str> {
            let pattern = Pattern::new(&pattern.into(), matching);
            names.into_iter().filter(|&name| pattern.matches(&name.into())).collect()
        };
        assert_eq!(covered("Add", Matching::Exact), ["Add"]);
        assert_eq!(covered("Add", Matching::Case), ["Add", "Add - int"]);
        assert_eq!(covered("*Add?", Matching::Glob), ["Add2"]);
        assert_eq!(covered("A.d|Add2", Matching::Regex), ["Add", "Add2"]);
        assert_eq!(covered("Add", Matching::Suffix), ["Add", "FastAdd"]);
        assert_eq!(covered("Add", Matching::Substring), names);
        assert_eq!(covered("Add(", Matching::Substring), [""; 0]);
    }
}
