//! Which listed tests a name stands for.

use std::collections::HashSet;

use globset::GlobBuilder;
use itertools::Itertools;
use regex::Regex;
use unskip_model::TestName;

use crate::{Context, Error, Result, Update};

const MAX_LEFT_OUT: usize = 500_000;
const MAX_SUGGESTIONS: usize = 10;
const MIN_SIMILARITY: f64 = 0.6;

/// Positions in `listed`, in the order asked for. An unknown name fails the whole request, where
/// Catch2 would ignore it.
pub(super) fn select(wanted: &[TestName], listed: &[&TestName]) -> Result<Vec<usize>> {
    let (mut selected, mut unknown) = (Vec::new(), Vec::new());
    for name in wanted {
        let found = positions(name, listed);
        unknown.extend(found.is_empty().then(|| name.clone()));
        selected.extend(found);
    }
    if !unknown.is_empty() {
        let similar = unknown.iter().take(MAX_SUGGESTIONS).filter_map(|it| similar(it, listed));
        return Err(Error::NoSuchTests { similar: similar.collect(), tests: unknown });
    }
    Ok(selected.into_iter().unique().collect())
}

/// With a warning. If none is known they all stay, and so fail the request.
pub(super) fn drop_unknown(wanted: &mut Vec<TestName>, listed: &[&TestName], context: &Context) {
    let unknown: Vec<_> =
        wanted.extract_if(.., |name| positions(name, listed).is_empty()).collect();
    if wanted.is_empty() {
        *wanted = unknown;
    } else if !unknown.is_empty() {
        let warning = format!("these are not in the build: {}", unknown.join(", "));
        (context.listener)(Update::Warning(&warning));
    }
}

pub(super) fn positions(name: &str, listed: &[&TestName]) -> Vec<usize> {
    let matching = |matches: &dyn Fn(&TestName) -> bool| -> Vec<usize> {
        (0..listed.len()).filter(|&position| matches(listed[position])).collect()
    };
    let typed = TestName::from(name);
    let stem = typed.gtest_stem().filter(|_| !name.contains(['/', '<']));
    let mut named = matching(&|test| {
        *test == name || test.case() == name || (stem.is_some() && test.gtest_stem() == stem)
    });
    // CTest drops `DISABLED_` from a name, but in a program, the test without it is another.
    if typed.is_disabled_gtest() && named.iter().any(|&at| listed[at].is_disabled_gtest()) {
        named.retain(|&at| listed[at].is_disabled_gtest());
    }
    if !named.is_empty() {
        return named;
    }
    // Catalogs have patterns of both kinds, and commands take an entry as its file spells it.
    let globbed = match GlobBuilder::new(name).backslash_escape(true).build() {
        Ok(glob) if name.contains(['*', '?']) => {
            let glob = glob.compile_matcher();
            matching(&|test| glob.is_match(test.as_str()))
        }
        _ => Vec::new(),
    };
    match Regex::new(&format!("^(?:{name})$")) {
        Ok(regex) if globbed.is_empty() && !typed.is_plain() => {
            matching(&|test| regex.is_match(test))
        }
        _ => globbed,
    }
}

fn similar(name: &str, listed: &[&TestName]) -> Option<TestName> {
    let name = name.to_lowercase();
    listed
        .iter()
        .map(|test| (strsim::sorensen_dice(&name, &test.case().to_lowercase()), test.case()))
        .filter(|(similarity, _)| *similarity >= MIN_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, case)| case.into())
}

/// Proof needs to know of these, lest one test's passes prove a whole template or pattern. The
/// nearest come first, in case there are too many.
pub(super) fn left_out(selected: &[usize], listed: &[&TestName]) -> Vec<TestName> {
    let chosen: HashSet<_> = selected.iter().map(|&position| listed[position]).collect();
    let cases: HashSet<_> = chosen.iter().map(|test| test.case()).collect();
    let others = listed.iter().filter(|test| !chosen.contains(*test));
    let others = others.sorted_by_key(|test| !cases.contains(test.case()));
    others.take(MAX_LEFT_OUT).map(|&test| test.clone()).collect()
}
