//! GoogleTest does not run a test whose name, or whose suite's, starts with `DISABLED_`.

mod edit;
mod read;

use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use regex::{Captures, bytes, regex};
use unskip_model::{Blocker, CatalogId, Entry, Matching, TestName};

use self::read::{Test, Tests};
use crate::{
    Dialect, Edit, EditError, Evaluation, File, Part, Policy, Problem, Restated, Rewrite, Severity,
    Suite, limits::Budget,
};

pub(super) const NAME: &str = "gtest";

pub(crate) struct GoogleTest;

impl Dialect for GoogleTest {
    fn evaluate(&self, files: &[&File]) -> Evaluation {
        let mut catalog: Evaluation = files.iter().map(|file| part(file)).collect();
        catalog.drop_repeats();
        catalog
    }

    fn restate(&self, catalog: &Evaluation, edits: &[Edit]) -> Result<Restated, EditError> {
        super::restate(catalog, edits)
    }

    fn edit(&self, files: &[&File], edits: &[Edit], _: &Policy) -> Result<Rewrite, EditError> {
        edit::rewrite(files, edits)
    }

    fn broken_file(&self) -> Severity {
        Severity::Warning
    }

    fn suite(&self, catalog: &CatalogId) -> Option<Suite> {
        (super::matching_of(catalog) == Some(Matching::Gtest)).then_some(Suite::Source)
    }

    /// A compiler's lit tests have such names as their input.
    fn is_silent(&self, file: &File) -> bool {
        let mark = bytes::regex!(
            r"(?-u)TEST\w*\s*\((?:[^()]{0,300}[\s,/])?DISABLED_|#\s*define\s+\w+[\s\\]+DISABLED_"
        );
        memchr::memmem::find(file.bytes(), TestName::DISABLED.as_bytes()).is_none()
            || !mark.is_match(file.bytes())
            || bytes::regex!(r"(?m-u)^// *RUN:.*%s").is_match(file.bytes())
    }

    fn gist(&self, file: &File) -> Option<u64> {
        let matters = bytes::regex!(
            r"(?m-u)^[ \t]*(?:#[ \t]*(?:if|el|endif)|/\*).*|\*/|^.*TEST\w*\s*\([^()]*(?:DISABLED|MAYBE)_[^()]*|^.*DISABLED_.*"
        );
        let mut hasher = DefaultHasher::new();
        matters.find_iter(file.bytes()).for_each(|found| found.as_bytes().hash(&mut hasher));
        Some(hasher.finish())
    }

    fn holds_code(&self) -> bool {
        true
    }

    fn differ_only_in_entries(&self, old: &File, new: &File) -> bool {
        let parts = [part(old), part(new)];
        let entries = parts.iter().flat_map(|part| &part.entries);
        let names: HashSet<_> = entries.flat_map(|entry| entry.test.split(['.', '/'])).collect();
        let code = |file: &File| {
            let aside = regex!(r"(?m)^[ \t]*(?://.*[^\\\r\n]|using \w+ = DISABLED_\w+;)\r?\n");
            let text = aside.replace_all(file.text().ok()?, "");
            let unmarked =
                |found: &Captures| found[usize::from(names.contains(&found[0]))].to_owned();
            Some(regex!(r"\bDISABLED_(\w+)").replace_all(&text, unmarked).into_owned())
        };
        !names.is_empty() && code(old).is_some_and(|old| Some(old) == code(new))
    }
}

fn part(file: &File) -> Arc<Part> {
    file.memo(&[], || read_part(file).unwrap_or_else(Part::from))
}

fn read_part(file: &File) -> Result<Part, Problem> {
    // Old sources have comments in other encodings, which compilers accept.
    let text = String::from_utf8_lossy(file.bytes());
    let text = text.trim_start_matches('\u{feff}');
    let tree = read::parse(file, text)?;
    let tests = Tests::read(file, text, &tree)?;
    let (mut part, mut budget) = (Part::default(), Budget::of(file));
    for test in &tests.all {
        // An instantiation is a pattern, and no test.
        part.tests.extend((!test.is_instantiation()).then(|| test.name()));
        if test.is_off() {
            part.entries.push(budget.admit(entry(file, &tests, test))?);
        }
    }
    Ok(part)
}

fn entry(file: &File, tests: &Tests, test: &Test) -> Entry {
    let matching = if test.is_instantiation() { Matching::Glob } else { Matching::Gtest };
    let entry = tests.source.entry(file, &tests.said(test), matching);
    let Some(twin) = tests.twin_of(test) else { return entry };
    let why = format!("The file has another test named {}. Rename one of them.", twin.name());
    // The other's results say nothing about this one.
    Entry { matching: Matching::Exact, blockers: vec![Blocker { why, lift: None }], ..entry }
}
