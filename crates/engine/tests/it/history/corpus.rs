use std::{collections::BTreeMap, fs};

use unskip_testkit::corpus;

use super::*;

/// Compares start dates with those that an independent script computed. An empty one is not judged.
fn check_dates(revision: &str, expected: &str, judged: impl Fn(&str) -> bool) {
    let repo = Repo::clone_of(&corpus().join("catalogs/hip-tests.bundle"));
    let setup = Setup::with_settings(&format!("branch: {revision}"));
    let project = refreshed(&setup, &repo);
    assert_eq!(history::faults(&project, project.branch()).unwrap(), []);
    let disables = history::disables(&project, project.branch()).unwrap();
    let mut found: BTreeMap<_, _> = disables
        .iter()
        .filter(|disable| judged(&disable.entry.target))
        .map(|d| ((&*d.entry.test, &*d.entry.target), d.since.commit.at.date()))
        .collect();

    let table = fs::read_to_string(corpus().join("catalogs").join(expected)).unwrap();
    let mut wrong = Vec::new();
    for line in table.lines().skip(1) {
        let cells: Vec<_> = line.split('\t').collect();
        let (date, since) = (found.remove(&(cells[0], cells[1])), cells[cells.len() - 1]);
        if !date.as_ref().is_some_and(|date| since.is_empty() || date == since) {
            wrong.push(format!("{line}: found {date:?}"));
        }
    }
    assert!(wrong.is_empty() && found.is_empty(), "wrong: {wrong:#?}\nextra: {found:#?}");
}

#[test]
#[ignore = "needs the corpus"]
fn the_yaml_catalog_has_its_true_start_dates() {
    check_dates("main", "hip-tests.expected.tsv", |_| true);
}

#[test]
#[ignore = "needs the corpus"]
fn the_legacy_lists_have_their_true_start_dates() {
    check_dates("legacy", "hip-tests-legacy.expected.tsv", |target| !target.starts_with("gfx"));
}
