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
    rebase(&repo, "2026-11-01");
    force_push(&repo);
    assert_eq!(user.kept(repo.path()), ["Unit_B", "Unit_C"]);

    let (fresh, teammate) = (origin.clone_with(&[]), User::sharing());
    teammate.ok(fresh.path(), &["sync"]);
    assert_eq!(teammate.kept(fresh.path()), ["Unit_B", "Unit_C"]);
}

#[test]
fn a_decision_outlives_a_new_subject_and_date_although_an_earlier_disable_had_its_subject() {
    let (repo, user) = (repository("gpu"), User::new().at("2026-06-01"));
    repo.write(CATALOG, catalog(&[])).commit("2026-04-01", "Enable");
    repo.write(CATALOG, catalog(&TESTS)).commit("2026-05-01", "Turn the tests off");
    user.ok(repo.path(), &["keep", "Unit_A"]);
    repo.git_at("2026-11-01", &["commit", "--amend", "--message", "Reworded"]);
    assert_eq!(user.at("2026-12-01").kept(repo.path()), ["Unit_A"]);
}

#[test]
fn a_re_enable_that_comes_with_a_rewrite_still_ends_a_decision() {
    let (repo, user) = (repository("gpu"), User::new().at("2026-03-01"));
    user.ok(repo.path(), &["keep", "Unit_A", "Unit_B"]);
    repo.write(CATALOG, catalog(&TESTS[1..])).commit("2026-04-01", "Enable");
    repo.write(CATALOG, catalog(&TESTS)).commit("2026-05-01", "Off again");
    rebase(&repo, "2026-11-01");
    assert_eq!(user.at("2026-12-01").kept(repo.path()), ["Unit_B"]);
}

#[test]
fn a_teammate_who_starts_from_a_shallow_clone_revives_no_decision() {
    let (_repo, origin, _user) = bounced();
    let (shallow, teammate) = (origin.clone_with(&["--depth=1"]), User::sharing());
    teammate.ok(shallow.path(), &["sync"]);
    assert_eq!(teammate.kept(shallow.path()), ["Unit_B", "Unit_C"]);
    let lapsed = teammate.rows(shallow.path(), &["decisions", "--lapsed"]);
    assert_eq!(lapsed[0]["lapsed"], "the test was re-enabled at some time after this decision");
}

#[test]
fn a_history_that_no_longer_shows_a_re_enable_revives_no_decision() {
    let (repo, origin, user) = bounced();
    assert_eq!(user.kept(origin.clone_with(&["--depth=1"]).path()), ["Unit_B", "Unit_C"]);
    assert_eq!(user.kept(repo.path()), ["Unit_B", "Unit_C"]);
    squash(&repo, "2026-11-01");
    force_push(&repo);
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

#[test]
fn ages_tickets_and_bounces_outlive_a_shallow_clone_a_rebase_and_a_squash() {
    let (repo, user) = (repository("gpu"), User::new());
    repo.write(CATALOG, catalog(&TESTS[1..])).commit("2026-04-01", "Enable");
    repo.write(CATALOG, catalog(&TESTS)).commit("2026-05-01", "Off again for SWDEV-123");
    let facts = |dir: &Path| {
        let facts = |row: &Value| {
            ["/since/date", "/since/at_least", "/flags", "/queue", "/tickets/0/key"]
                .map(|path| row.pointer(path).cloned())
        };
        Vec::from_iter(user.rows(dir, &["list"]).iter().map(facts))
    };
    let before = facts(repo.path());
    assert!(before[0].iter().all(Option::is_some), "{before:?}");

    repo.write("more", "").commit("2026-06-01", "More");
    assert_eq!(facts(repo.clone_with(&["--depth=1"]).path()), before);
    rebase(&repo, "2026-11-01");
    assert_eq!(facts(repo.path()), before);
    squash(&repo, "2026-11-02");
    assert_eq!(facts(repo.path()), before);
}

#[test]
fn a_re_enable_between_two_shallow_clones_ends_its_decisions_and_is_watched() {
    let (repo, user) = (repository("gpu"), User::new());
    user.ok(repo.clone_with(&["--depth=1"]).path(), &["keep", "Unit_A", "Unit_B"]);
    repo.write(CATALOG, catalog(&TESTS[1..])).commit("2026-11-10", "Enable");
    repo.write("more", "").commit("2026-11-11", "More");
    assert_eq!(user.rows(repo.clone_with(&["--depth=1"]).path(), &["watch"])[0]["test"], "Unit_A");
    repo.write(CATALOG, catalog(&TESTS)).commit("2026-12-02", "Off again");
    assert_eq!(user.kept(repo.clone_with(&["--depth=1"]).path()), ["Unit_B"]);
}

#[test]
fn a_shallow_clone_of_an_emptied_or_deleted_catalog_loses_nothing() {
    let accidents: [fn(&Repo) -> &Repo; 2] = [|it| it.write(CATALOG, ""), |it| it.remove(CATALOG)];
    for accident in accidents {
        let (repo, user) = (repository("gpu"), User::new());
        user.ok(repo.path(), &["keep", "Unit_A"]);
        accident(&repo).commit("2026-12-01T13:00:00Z", "Oops");
        user.run(repo.clone_with(&["--depth=1"]).path(), &["list"]);
        repo.write(CATALOG, catalog(&TESTS)).commit("2026-12-01T13:15:00Z", "Put it back");
        let row = user.rows(repo.clone_with(&["--depth=1"]).path(), &["list"]).remove(0);
        assert_eq!([&row["queue"], &row["since"]["date"]], ["by-design", "2026-02-10"]);
    }
}

#[test]
fn sync_warns_when_a_list_of_disabled_tests_is_emptied() {
    let (repo, user, file) = (Repo::new(), User::new(), "tests/known_failures.yaml");
    let list = "TOTAL_TESTS: 9\nANY:\n  OPENCL_CPU:\n    Unit_A: ''\n    Unit_B: ''\n";
    repo.write(file, list).commit("2026-10-02", "Disable");
    user.ok(repo.path(), &["keep", "Unit_A"]);
    repo.write(file, "TOTAL_TESTS: 9\n").commit("2026-12-01T13:00:00Z", "Oops");
    let warnings = user.ok(repo.path(), &["sync"]).stderr;
    assert!(warnings.contains("its catalog file was emptied on 2026-12-01"), "{warnings}");
    repo.write(file, list).commit("2026-12-01T13:15:00Z", "Put it back");
    assert_eq!(user.kept(repo.path()), ["Unit_A"]);
}
