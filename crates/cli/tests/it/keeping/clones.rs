//! Clones of one project that do not have the same commits.

use super::*;

#[test]
fn a_fork_is_announced_once_and_its_re_enable_is_not_upstream_s() {
    let (repo, user) = (repository("gpu"), User::new());
    let origin = repo.publish();
    user.ok(repo.path(), &["keep", "Unit_A"]);
    let fork_origin = Repo::clone_of(origin.path()).publish();
    let fork = fork_origin.clone_with(&[]);
    fork.write(CATALOG, catalog(&["Unit_B"])).commit("2026-03-01", "Re-enable in the fork");
    force_push(&fork);
    let told = || user.ok(fork.path(), &["list"]).stderr.contains("has a new `origin`");
    assert_eq!([told(), told()], [true, false]);

    repo.write("new", "").commit("2026-04-01", "Upstream goes on");
    force_push(&repo);
    let shallow = origin.clone_with(&["--depth=1"]);
    for (clone, kept) in [(&shallow, 1), (&fork, 0), (&repo, 1)] {
        assert_eq!(user.kept(clone.path()).len(), kept);
    }
    assert_eq!(user.rows(shallow.path(), &["history"]), user.rows(repo.path(), &["history"]));
}

#[test]
fn a_second_sharing_remote_gets_nothing_until_it_is_accepted() {
    let (repo, user) = (repository("gpu"), User::sharing());
    let origin = repo.publish();
    user.ok(repo.path(), &["note", "Unit_A", "--reason=Private"]);
    let fork_origin = Repo::clone_of(origin.path()).publish();
    let (fork, before) = (fork_origin.clone_with(&[]), fork_origin.git(&["show-ref"]));

    let output = user.run(fork.path(), &["share"]);
    assert!(output.code == 1 && output.stderr.contains("new sharing remote"), "{output:?}");
    assert_eq!(fork_origin.git(&["show-ref"]), before);
    user.ok(origin.clone_with(&[]).path(), &["share"]);
    assert!(user.ok(fork.path(), &["share", "--accept-remote"]).stdout.contains("Sent 1 decision"));
}

#[test]
fn a_clone_that_has_not_fetched_goes_by_the_newer_history() {
    let (repo, user) = (repository("gpu"), User::new().at("2026-02-20"));
    let origin = repo.publish();
    let old = origin.clone_with(&[]);
    user.ok(repo.path(), &["keep", "Unit_A"]);
    let user = user.at("2026-12-01");
    repo.write(CATALOG, catalog(&[])).commit("2026-03-01", "Re-enable");
    repo.write(CATALOG, catalog(&TESTS)).commit("2026-04-01", "Off again");
    force_push(&repo);
    user.see_fail(repo.path(), "Unit_A", &[]);
    assert_eq!(user.failing(repo.path()), ["Unit_A"]);

    assert_eq!(user.failing(old.path()), ["Unit_A"]);
    assert!(user.ok(old.path(), &["--offline", "sync"]).stderr.contains("this clone is behind"));
    assert!(!user.ok(old.path(), &["sync"]).stderr.contains("behind"));
    assert_eq!(user.failing(old.path()), ["Unit_A"]);
}
