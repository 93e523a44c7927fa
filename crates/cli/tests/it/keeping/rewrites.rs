//! A decision stays with its disable, and lapses only with it.

use super::*;

/// Unit_A and Unit_B were kept, re-enabled and turned off again. Then Unit_B and Unit_C were kept.
fn bounced() -> (Repo, Repo, User) {
    let (repo, user) = (repository("gpu"), User::sharing().at("2026-03-01"));
    let origin = repo.publish();
    user.ok(repo.path(), &["keep", "Unit_A", "Unit_B"]);
    repo.write(CATALOG, catalog(&["Unit_C"])).commit("2026-04-01", "Enable");
    repo.write(CATALOG, catalog(&TESTS)).commit("2026-05-01", "Off again");
    repo.push();
    let user = user.at("2026-06-01");
    user.ok(repo.path(), &["keep", "Unit_B", "Unit_C"]);
    user.ok(repo.path(), &["share"]);
    (repo, origin, user.at("2026-12-01"))
}

#[test]
fn new_dates_move_no_decision_to_another_stretch() {
    let (repo, origin, user) = bounced();
    repo.git_at("2026-11-01", &["rebase", "--root", "--force-rebase"]);
    repo.git(&["push", "--force", "origin", "main"]);
    assert_eq!(user.kept(repo.path()), ["Unit_B", "Unit_C"]);

    let (fresh, teammate) = (origin.clone_with(&[]), User::sharing());
    teammate.ok(fresh.path(), &["sync"]);
    assert_eq!(teammate.kept(fresh.path()), ["Unit_B", "Unit_C"]);
}

#[test]
fn a_history_that_no_longer_shows_a_re_enable_revives_no_decision() {
    let (repo, origin, user) = bounced();
    assert_eq!(user.kept(origin.clone_with(&["--depth=1"]).path()), ["Unit_B", "Unit_C"]);
    assert_eq!(user.kept(repo.path()), ["Unit_B", "Unit_C"]);
    squash(&repo, "2026-11-01");
    repo.git(&["push", "--force", "origin", "main"]);
    assert_eq!(user.kept(repo.path()), ["Unit_B", "Unit_C"]);

    repo.write(CATALOG, catalog(&["Unit_B"])).commit("2026-11-10", "Enable C");
    repo.write(CATALOG, catalog(&TESTS)).commit("2026-11-20", "C is off again");
    repo.push();
    assert_eq!(user.kept(repo.path()), ["Unit_B"]);
}

#[test]
fn a_decision_follows_a_test_s_rename_that_history_no_longer_shows() {
    let (repo, user) = (repository("gpu"), User::new());
    user.ok(repo.path(), &["keep", "Unit_A"]);
    repo.write(CATALOG, catalog(&TESTS).replace("Unit_A", "Unit_A2"))
        .commit("2026-12-02", "Rename");
    assert_eq!(user.kept(repo.path()), ["Unit_A2"]);
    squash(&repo, "2026-12-03");
    assert_eq!(user.kept(repo.path()), ["Unit_A2"]);
}

#[test]
fn a_decision_outlives_an_emptied_file_and_is_shown_as_lapsed_meanwhile() {
    let (repo, user) = (repository("gpu"), User::new());
    user.ok(repo.path(), &["keep", "Unit_A"]);
    repo.write(CATALOG, "").commit("2026-12-01T13:00:00Z", "Oops");
    let warnings = [0; 2]
        .map(|_| user.ok(repo.path(), &["sync"]).stderr.contains("1 decision stopped applying"));
    assert_eq!(warnings, [true, false]);
    assert!(user.ok(repo.path(), &["show", "Unit_A"]).stdout.contains("no longer applies"));

    repo.write(CATALOG, catalog(&TESTS)).commit("2026-12-01T13:15:00Z", "Put it back");
    assert_eq!(user.kept(repo.path()), ["Unit_A"]);
    assert_eq!(user.rows(repo.path(), &["decisions", "--lapsed"]), [Value::Null; 0]);
}

#[test]
fn a_decision_on_a_re_enabled_test_is_shown_as_lapsed() {
    let (repo, _origin, user) = bounced();
    let lapsed = user.rows(repo.path(), &["decisions", "--lapsed"]);
    let why: Vec<_> = lapsed.iter().map(|row| &row["lapsed"]).collect();
    assert_eq!(why, ["the test was re-enabled on 2026-04-01"; 2]);
    let finding = user.check(repo.path(), "decisions")["finding"].take();
    assert!(finding.as_str().unwrap().starts_with("2 in force, and 2 that no longer apply"));
}
