//! The entries and the faults of the files, in either dialect.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use unskip_model::{Entry, Kind, Matching, TestName};

use super::shape::{Reading, pair};
use super::source::Source;
use crate::lint::{entries::finding, rules};
use crate::{Evaluation, Finding, Part, Pattern, Problem, Rule, blockers};

/// Of one file. Each may have to be compiled.
const MAX_EXPRESSIONS: usize = 2_000;

pub(super) fn evaluate(sources: &[Source]) -> Evaluation {
    let mut catalog: Evaluation = sources.iter().map(part).collect();
    // Some files of a glob may well have no list, but not all of them.
    if catalog.entries().next().is_none() && sources.iter().all(Source::is_own) {
        let lacking = |it: &Source| it.lacks_list().map(Part::from).map(Arc::new);
        if let Some(problems) = sources.iter().map(lacking).collect::<Option<Vec<Arc<Part>>>>() {
            return problems.into_iter().collect();
        }
    }
    blockers::join(&mut catalog, blockers::includes_by_family);
    catalog
}

pub(super) fn part(source @ Source { file, fits, .. }: &Source) -> Arc<Part> {
    let gates: Vec<_> = fits.iter().filter_map(|fit| fit.gate).collect();
    file.memo(&gates, || match read(source) {
        Ok(reading) => blockers::part(one_of_each(reading.entries), blockers::includes_by_family),
        Err(problem) => Part::from(problem),
    })
}

fn read(source: &Source) -> Result<Reading, Problem> {
    let reading = source.read()?;
    let has_expression = |it: &&Entry| Pattern::new(&it.test, it.matching).has_expression();
    let expressions: HashSet<_> =
        reading.entries.iter().filter(has_expression).map(|it| &it.test).collect();
    if expressions.len() > MAX_EXPRESSIONS {
        return Err(source
            .file
            .problem(1, format!("more than {MAX_EXPRESSIONS} regular expressions")));
    }
    Ok(reading)
}

/// A test that is both skipped and expected to fail does not run.
fn one_of_each(all: Vec<Entry>) -> Vec<Entry> {
    let (mut entries, mut positions) = (Vec::<Entry>::new(), HashMap::new());
    for entry in all.into_iter().filter(|entry| !entry.test.is_empty()) {
        let at = *positions.entry(entry.key()).or_insert(entries.len());
        let Some(first) = entries.get_mut(at) else {
            entries.push(entry);
            continue;
        };
        let passes_while_off = first.passes_while_off || entry.passes_while_off;
        if first.kind == Kind::Xfail && entry.kind != Kind::Xfail {
            *first = entry;
        }
        first.passes_while_off = passes_while_off;
    }
    entries
}

pub(super) fn findings(source: &Source) -> Vec<Finding> {
    let Ok(Reading { entries, mut findings }) = read(source) else { return Vec::new() };
    let mut seen = HashSet::new();
    for entry @ Entry { test, target, .. } in &entries {
        if let Some((rule, message)) = fault(test, entry.matching) {
            findings.push(finding(rule, entry, message));
        } else if !seen.insert((pair(entry), entry.kind)) {
            let message = format!("`{test}` is listed twice for {target}");
            findings.push(finding(&rules::DUPLICATE_ENTRY, entry, message));
        }
    }
    findings
}

/// What is wrong with a name that is matched in this way.
pub(super) fn fault(test: &TestName, matching: Matching) -> Option<(&'static Rule, String)> {
    let pattern = Pattern::new(test, matching);
    if pattern.is_malformed() {
        let message = format!("`{test}` is not a pattern that can be compiled, or is too large");
        return Some((&rules::BAD_PATTERN, message));
    }
    let is_unanchored = matches!(matching, Matching::Substring | Matching::Keyword);
    let takes_all = is_unanchored && pattern.matches(&"".into());
    takes_all.then(|| (&rules::BREAKS_READER, format!("`{test}` excludes every test")))
}
