//! The default branch is one line of work, whatever it is called.

use super::*;

fn decided(user: &User, dir: &Path) {
    user.ok(dir, &["keep", "Unit_A"]);
    user.see_fail(dir, "Unit_B", &[]);
}

#[track_caller]
fn assert_in_force(user: &User, dir: &Path, branch: &str) {
    let rows = user.rows(dir, &["list"]);
    assert_eq!(
        [&rows[0]["queue"], &rows[1]["queue"], &rows[0]["branch"]],
        ["by-design", "still-failing", branch]
    );
}

#[test]
fn sync_follows_a_rename_whether_or_not_the_old_branch_is_deleted() {
    for flag in ["--move", "--copy"] {
        let (origin, user) = (repository("gpu").publish(), User::new());
        let (clone, stale) = (origin.clone_with(&[]), origin.clone_with(&[]));
        decided(&user, clone.path());
        origin.git(&["branch", flag, "main", "staging"]);
        origin.git(&["symbolic-ref", "HEAD", "refs/heads/staging"]);
        let teammate = origin.clone_with(&[]);
        teammate.write(CATALOG, catalog(&TESTS[..2])).commit("2026-12-01", "Enable C");
        teammate.push();

        assert!(user.ok(clone.path(), &["sync"]).stdout.contains("2 disables on staging"));
        assert_in_force(&user, clone.path(), "staging");
        assert_in_force(&user, stale.path(), "main");
        assert_in_force(&user, clone.path(), "staging");
        assert_eq!(user.rows(clone.path(), &["decisions"])[0]["disable"]["branch"], "main");
    }
}

#[test]
fn a_clone_made_after_a_rename_takes_the_decisions_from_before_it() {
    let (origin, one, two) = (repository("gpu").publish(), User::sharing(), User::sharing());
    origin.git(&["branch", "--move", "main", "old-line"]);
    let clone = origin.clone_with(&[]);
    one.ok(clone.path(), &["keep", "Unit_A"]);
    one.ok(clone.path(), &["share"]);
    // As the first release wrote them, with nothing on what their author had seen.
    let mut line = one.rows(clone.path(), &["decisions"]).remove(0);
    (line["id"], line["basis"]) = ("00000000-older".into(), Value::Null);
    (line["disable"]["test"], line["disable"]["branch"]) = ("Unit_B".into(), "master".into());
    clone.git(&["switch", "unskip-decisions"]);
    clone.write("decisions/older.jsonl", line.to_string()).commit("2026-12-01", "Share");
    clone.push();

    origin.git(&["branch", "--move", "old-line", "new-line"]);
    let fresh = origin.clone_with(&["--depth=1"]);
    two.ok(fresh.path(), &["sync"]);
    assert_eq!(two.kept(fresh.path()), ["Unit_A", "Unit_B"]);
}

#[test]
fn a_branch_that_the_settings_name_is_never_read_dead() {
    let origin = repository("gpu").publish();
    origin.git(&["branch", "staging"]);
    let (clone, user) =
        (origin.clone_with(&[]), User(User::new().0.with_settings("branch: staging")));
    decided(&user, clone.path());
    origin.git(&["branch", "--move", "staging", "next"]);
    let output = user.run(clone.path(), &["sync"]);
    assert!(
        output.code == 3 && output.stderr.contains("no longer has the branch staging"),
        "{output:?}"
    );

    let user = User(user.0.with_settings("branch: next"));
    user.ok(clone.path(), &["sync"]);
    assert_in_force(&user, clone.path(), "next");
}

#[test]
fn without_origin_s_head_a_new_branch_changes_nothing_and_a_rename_is_followed() {
    let (repo, user) = (repository("gpu"), User::new());
    let clone = repo.clone_with(&[]);
    clone.git(&["remote", "set-head", "origin", "--delete"]);
    decided(&user, repo.path());
    for checkout in [&repo, &clone] {
        checkout.git(&["checkout", "-b", "work"]);
        assert_in_force(&user, checkout.path(), "main");
    }
    assert_eq!(User::new().rows(clone.path(), &["list"])[0]["branch"], "main");
    repo.git(&["checkout", "main"]);
    repo.git(&["branch", "--move", "staging"]);
    assert_in_force(&user, repo.path(), "staging");
}

#[test]
fn a_release_branch_is_not_taken_for_the_default() {
    let (origin, user) = (repository("gpu").publish(), User::new());
    origin.git(&["branch", "release/1"]);
    let (clone, release) =
        (origin.clone_with(&[]), origin.clone_with(&["--depth=1", "--branch=release/1"]));
    decided(&user, clone.path());
    user.ok(release.path(), &["keep", "Unit_C"]);
    user.ok(release.path(), &["sync"]);
    assert_eq!(user.kept(release.path()), ["Unit_C"]);
    user.ok(clone.path(), &["sync"]);
    assert_eq!(user.kept(clone.path()), ["Unit_A"]);
    let lapsed = user.rows(clone.path(), &["decisions", "--lapsed"]);
    assert_eq!(lapsed[0]["lapsed"], "its branch release/1 is not followed");
}

#[test]
fn a_database_that_is_lost_on_a_new_branch_comes_back_with_its_default_branch() {
    let (origin, user) = (repository("gpu").publish(), User::new());
    origin.git(&["branch", "--move", "main", "staging"]);
    let (clone, backup) = (origin.clone_with(&[]), user.file("backup.db"));
    decided(&user, clone.path());
    user.ok(clone.path(), &["sync"]);
    user.ok(clone.path(), &["backup", &backup]);
    clone.git(&["remote", "set-head", "origin", "--delete"]);
    clone.git(&["checkout", "-b", "fix"]);

    let teammate = User::new();
    teammate.ok(clone.path(), &["list"]);
    teammate.ok(clone.path(), &["restore", &backup]);
    assert_in_force(&teammate, clone.path(), "staging");
    clone.push();
    fs::remove_file(user.database(clone.path())).unwrap();
    assert_in_force(&user, clone.path(), "staging");
}
