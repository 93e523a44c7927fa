//! From names as people type them to the disables that they mean.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use unskip_catalog::full_name;
use unskip_model::{Branch, Disable, DisableKey, Target, TestName, wording};

use crate::{Error, Project, Result, sources::history};

const MAX_SUGGESTIONS: usize = 3;
const MIN_SIMILARITY: f64 = 0.6;

/// The present disables of these tests, on these targets or else on all. Each name must fit one.
pub fn select(
    project: &Project,
    branch: Option<&Branch>,
    tests: &[String],
    targets: &[Target],
) -> Result<Vec<DisableKey>> {
    let branch = branch.unwrap_or(&project.branch);
    let disables = history::disables(project, branch)?;
    let known = history::known_tests(&project.store, branch)?;
    let (mut keys, mut unknown) = (BTreeSet::new(), Vec::new());
    for test in tests {
        let name = full_name(test, known.iter()).map_or(test.as_str(), TestName::as_str);
        let own: Vec<_> = disables.iter().filter(|disable| disable.entry.test == name).collect();
        if own.is_empty() {
            unknown.push(not_disabled(project, branch, test, &disables));
            continue;
        }
        let chosen = own.iter().filter(|disable| {
            targets.is_empty() || targets.iter().any(|it| it.is(&disable.entry.target))
        });
        let chosen: Vec<_> = chosen.map(|disable| disable.key()).collect();
        if chosen.is_empty() {
            let off_on = wording::list(own.iter().map(|disable| &disable.entry.target));
            return Err(Error::input(format!(
                "{test} is not disabled on {}",
                wording::list(targets)
            ))
            .with_hint(format!("It is off on {off_on}.")));
        }
        keys.extend(chosen);
    }
    let both = |one: Error, other: Error| Error { message: format!("{one}; {other}"), ..one };
    if let Some(error) = unknown.into_iter().dedup().reduce(both) {
        return Err(error);
    }
    match targets.iter().find(|target| !keys.iter().any(|key| key.target.is(target))) {
        Some(target) => Err(Error::input(format!("none of these tests is disabled on {target}"))),
        None => Ok(keys.into_iter().collect()),
    }
}

/// The disable of each key, all of which must be present.
pub fn disables_named(project: &Project, keys: &[DisableKey]) -> Result<Vec<Disable>> {
    let mut present = HashMap::new();
    for branch in keys.iter().map(|key| &key.branch).collect::<HashSet<_>>() {
        let disables = history::disables(project, branch)?;
        present.extend(disables.into_iter().map(|disable| (disable.key(), disable)));
    }
    let find = |key: &DisableKey| {
        present.get(key).cloned().ok_or_else(|| {
            Error::refused(format!("{} is no longer disabled on {}", key.test, key.target))
        })
    };
    keys.iter().map(find).collect()
}

fn not_disabled(project: &Project, branch: &Branch, test: &str, disables: &[Disable]) -> Error {
    match (history::catalogs(project, branch), history::known_tests(&project.store, branch)) {
        (Err(error), _) | (_, Err(error)) => error,
        (Ok(catalogs), _) if catalogs.is_empty() => {
            super::no_catalog(&project.root().display().to_string(), branch)
        }
        (_, Ok(known)) if known.iter().any(|name| *name == test) => {
            Error::input(format!("{test} is not disabled on {branch}"))
        }
        _ => unknown_test(test, disables.iter().map(|disable| &disable.entry.test)),
    }
}

/// Says that there is no such test, and suggests the nearest names.
pub(super) fn unknown_test<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a TestName>,
) -> Error {
    let wanted = typed.to_lowercase();
    let closeness = |name: &TestName| {
        let name = name.to_lowercase();
        let holds_it = if name.contains(&wanted) { MIN_SIMILARITY } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&wanted, &name) + holds_it
    };
    let all = known.into_iter().sorted().dedup().map(|name| (closeness(name), name));
    let near = all.filter(|it| it.0 >= MIN_SIMILARITY).sorted_by(|a, b| b.0.total_cmp(&a.0));
    let names: Vec<_> = near.take(MAX_SUGGESTIONS).map(|(_, name)| name.as_str()).collect();

    Error::input(format!("there is no test named {typed}")).with_hint(match names.as_slice() {
        [] => "`unskip list` and `unskip tests` give the names.".to_owned(),
        names => format!("Did you mean {}?", names.join(" or ")),
    })
}
