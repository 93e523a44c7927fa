//! Decisions while an entry is edited.

use super::*;

#[test]
fn a_decision_follows_its_entry_to_a_narrower_target_and_no_further() {
    let (repo, user) = (repository("gpu"), User::new());
    user.ok(repo.path(), &["keep", "Unit_A"]);
    let on = |target| catalog(&TESTS).replace("amd_linux", target);
    repo.write(CATALOG, on("gfx942")).commit("2026-03-01", "Narrow");
    assert_eq!(user.kept(repo.path()), ["Unit_A"]);
    assert!(user.rows(repo.path(), &["decisions", "--lapsed"]).is_empty());

    repo.write(CATALOG, catalog(&[])).commit("2026-04-01", "Re-enable");
    repo.write(CATALOG, on("gfx942")).commit("2026-05-01", "Off again");
    assert!(user.kept(repo.path()).is_empty());
    let lapsed = user.rows(repo.path(), &["decisions"])[0]["lapsed"].take();
    assert_eq!(lapsed, "the test was re-enabled on 2026-04-01");
}

#[test]
fn a_decision_outlives_a_commit_that_is_reverted_within_a_day() {
    for (reverted, kept) in
        [("2026-03-01T10:00:00Z", 1), ("2026-03-01T20:00:00Z", 1), ("2026-03-02T20:00:00Z", 0)]
    {
        let (repo, user) = (repository("gpu"), User::new().at("2026-02-20"));
        user.ok(repo.path(), &["keep", "Unit_A"]);
        let user = user.at("2026-12-01");
        repo.write(CATALOG, catalog(&["Unit_B"])).commit("2026-03-01T10:00:00Z", "Bad merge");
        user.ok(repo.path(), &["sync"]);
        repo.write(CATALOG, catalog(&TESTS)).commit(reverted, "Revert");
        assert_eq!(user.kept(repo.path()).len(), kept);
    }
}

#[test]
fn an_emptied_file_is_not_told_as_a_removed_test() {
    let (repo, user) = (repository("gpu"), User::new());
    user.ok(repo.path(), &["keep", "Unit_A"]);
    repo.write(CATALOG, "").commit("2026-03-01", "Accident");
    let lapsed = user.rows(repo.path(), &["decisions"])[0]["lapsed"].take();
    assert_eq!(lapsed, "its catalog file was emptied on 2026-03-01");
}

#[test]
fn an_excuse_must_name_a_job_in_which_its_test_failed() {
    let (repo, user) = (repository("gpu"), User::new());
    let dir = repo.path();
    let [own, other] = ["Unit_A", "Unit_B"].map(|test| {
        user.see_fail(dir, test, &[]);
        user.proof(dir, test)["credits"][0]["job"].as_str().unwrap().to_owned()
    });
    for job in ["nosuchjob", &other] {
        let output = user.run(dir, &["correct", "Unit_A", "--excuse", job]);
        assert!(output.code == 2 && output.stderr.contains(&own), "{output:?}");
    }
    user.ok(dir, &["correct", "Unit_A", "--excuse", &own]);
    assert_eq!(user.failing(dir), ["Unit_B"]);
}
