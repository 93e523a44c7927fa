//! No accident forgives a failure, or lets a pass count for code that the branch lacks.

use super::*;

/// Jobs of 20 passes, on the days before the tests' clock. Eight complete a first proof.
fn see_pass(user: &User, dir: &Path, commit: &str) {
    for day in 21..=28 {
        let log = ctest_line("Unit_A", "   Passed").repeat(20);
        user.import(dir, &log, commit, &format!("2026-11-{day}"), &[]);
    }
}

/// Unit_A has failed on four commits, in the months before a fifth.
fn failed_four_times() -> (Repo, User) {
    let (repo, user) = (repository("gpu"), User::new());
    for month in 3..=6 {
        repo.write("fix", month.to_string()).commit(&format!("2026-0{month}-01"), "Try a fix");
        let log = ctest_line("Unit_A", "***Failed");
        user.import(repo.path(), &log, "HEAD", &format!("2026-0{month}-02"), &[]);
    }
    repo.write("fix", "last").commit("2026-11-01", "Try once more");
    (repo, user)
}

#[test]
fn a_shallow_clone_gives_the_same_proof() {
    let (repo, user) = failed_four_times();
    see_pass(&user, repo.path(), "HEAD");
    let (whole, backup) = (user.proof(repo.path(), "Unit_A"), user.file("backup.db"));
    assert!(whole["failed_trials"] == 4 && whole["proof"]["complete"] == false, "{whole}");
    assert_eq!(whole["proof"]["jobs"], 8);
    user.ok(repo.path(), &["sync"]);
    user.ok(repo.path(), &["backup", &backup]);

    let (shallow, teammate) = (repo.clone_with(&["--depth=1"]), User::new());
    teammate.ok(shallow.path(), &["list"]);
    teammate.ok(shallow.path(), &["restore", &backup]);
    assert_eq!(teammate.proof(shallow.path(), "Unit_A"), whole);
    assert_eq!(user.proof(shallow.path(), "Unit_A"), whole);
    fs::remove_file(user.database(shallow.path())).unwrap();
    assert_eq!(user.proof(shallow.path(), "Unit_A"), whole);
}

#[test]
fn a_database_that_has_only_seen_a_shallow_clone_counts_failures_of_any_age() {
    let (repo, user) = (repository("gpu"), User::new());
    let failed = repo.write("more", "").commit("2026-03-01", "More");
    repo.write("fix", "").commit("2026-11-01", "Try a fix");
    let shallow = repo.clone_with(&["--depth=1"]);
    user.import(shallow.path(), &ctest_line("Unit_A", "***Failed"), &failed, "2026-03-02", &[]);
    // More jobs than are read for the rate before a disable.
    let user = User(user.0.with_settings("rules: {proof: {history_jobs: 1}}"));
    user.import(shallow.path(), &ctest_line("Unit_A", "   Passed"), &failed, "2026-03-03", &[]);
    assert_eq!(user.proof(shallow.path(), "Unit_A")["failed_trials"], 1);

    repo.write("fix", "again").commit("2026-11-02", "Try again");
    assert_eq!(user.proof(repo.clone_with(&["--depth=1"]).path(), "Unit_A")["failed_trials"], 1);
}

#[test]
fn failed_trials_outlive_each_kind_of_rewrite_and_a_rename() {
    let accidents: [fn(&Repo); 4] = [
        |repo| rebase(repo, "2026-11-10"),
        |repo| squash(repo, "2026-11-10"),
        |repo| {
            repo.git(&["reset", "--soft", "HEAD~6"]);
            repo.commit("2026-11-10", "All but the first commit, squashed");
        },
        |repo| drop(repo.git(&["branch", "--move", "trunk"])),
    ];
    for (number, accident) in accidents.iter().enumerate() {
        let (repo, user) = failed_four_times();
        accident(&repo);
        user.ok(repo.path(), &["list"]);
        // What was carried over has to outlast later commits too.
        let renamed = catalog(&TESTS).replace("Unit_A", "Unit_A2");
        repo.write(CATALOG, renamed).commit("2026-11-11", "Rename");
        let log = ctest_line("Unit_A2", "   Passed");
        user.import(repo.path(), &log, "HEAD", "2026-11-30", &[]);
        let proof = user.proof(repo.path(), "Unit_A2");
        assert_eq!([&proof["failed_trials"], &proof["proof"]["jobs"]], [4, 1], "{number}: {proof}");
    }
}

#[test]
fn passes_of_a_fix_count_only_while_the_team_s_branch_has_it() {
    let (repo, user) = (repository("gpu"), User::new());
    let _origin = repo.publish();
    let fix = repo.write("fix", "").commit("2026-11-01", "Fix");
    see_pass(&user, repo.path(), &fix);
    let jobs = || user.proof(repo.path(), "Unit_A")["proof"]["jobs"].take();
    assert_eq!(jobs(), 0, "never pushed");
    repo.push();
    assert_eq!(user.queue(repo.path(), "ready"), ["Unit_A"]);

    repo.git(&["reset", "--hard", "HEAD~"]);
    force_push(&repo);
    assert_eq!(jobs(), 0, "force-pushed away");
    assert!(user.queue(repo.path(), "ready").is_empty());
}

#[test]
fn a_failure_that_is_stored_after_its_commit_was_rewritten_counts() {
    let (repo, user) = failed_four_times();
    user.ok(repo.path(), &["list"]);
    let tested = repo.head();
    rebase(&repo, "2026-11-30");
    user.import(repo.path(), &ctest_line("Unit_A", "***Failed"), &tested, "2026-11-20", &[]);
    assert_eq!(user.proof(repo.path(), "Unit_A")["failed_trials"], 5);
}

#[test]
fn a_relapse_outlives_a_shallow_clone_a_rebase_and_a_squash() {
    let (repo, user) = (repository("gpu"), User::new());
    repo.write(CATALOG, catalog(&TESTS[1..])).commit("2026-11-01", "Enable");
    user.import(repo.path(), &ctest_line("Unit_A", "***Failed"), "HEAD", "2026-11-02", &[]);
    repo.write("more", "").commit("2026-11-03", "More");
    let state = |dir: &Path| user.rows(dir, &["watch"]).pop().map(|mut row| row["state"].take());

    assert_eq!(state(repo.path()).unwrap(), "relapsed");
    assert_eq!(state(repo.clone_with(&["--depth=1"]).path()).unwrap(), "relapsed");
    rebase(&repo, "2026-11-10");
    assert_eq!(state(repo.path()).unwrap(), "relapsed");
    squash(&repo, "2026-11-11");
    assert_eq!(state(repo.path()).unwrap(), "relapsed");
}

#[test]
fn a_report_that_is_imported_again_after_a_rename_is_the_same_job() {
    let (repo, user) = (repository("gpu"), User::new());
    let log = ctest_line("Unit_A", "   Passed");
    user.import(repo.path(), &log, "HEAD", "2026-11-30", &[]);
    repo.git(&["branch", "--move", "trunk"]);
    user.import(repo.path(), &log, "HEAD", "2026-11-30", &[]);
    assert_eq!(user.proof(repo.path(), "Unit_A")["proof"]["passes"], 1);
}
