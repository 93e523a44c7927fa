use unskip_testkit::github::{GitHub, Issue, TOKEN, TOKEN_VARIABLE};

use super::*;

fn links(project: &Project) -> Vec<String> {
    let disables = history::disables(project, project.branch()).unwrap();
    disables[0].links.iter().map(|link| format!("{} {}", link.key, link.source)).collect()
}

fn disabled_by_pull_request() -> (Repo, GitHub) {
    let repo = Repo::new();
    repo.write(MEMORY, memory(&["Unit_A: asan"])).commit("2026-01-01", "Disable a test (#7)");
    let github = GitHub::start_without_git("acme/gpu");
    let pull = Issue::pull_request(7, "Disable a test", "JIRA ID : ALMIOPEN-2821\nCloses #1199");
    github.add_issue("acme/gpu", pull.merged("2026-01-01T12:00:00Z"));
    (repo, github)
}

const FROM_PULL_REQUEST: [&str; 3] =
    ["acme/gpu#7 commit", "ALMIOPEN-2821 pull_request", "acme/gpu#1199 pull_request"];

#[test]
fn each_ticket_has_its_source_and_a_headings_outlives_the_json() {
    let repo = Repo::new();
    repo.write(LINUX_LIST, list(&["=== SWDEV-300: these hang ===", "Unit_T - int"]));
    repo.commit("2024-01-01", "SWDEV-200 - Disable\n\nSee SWDEV-100.");
    let case = "memory:\n  Unit_T:\n    # SWDEV-100\n    disabled: [amd_linux]\n";
    repo.remove(LINUX_LIST).write(MEMORY, case).commit("2026-03-31", "SWDEV-400 - Switch");

    let (_setup, project) = check(&repo, &["Unit_T amd_linux 2024-01-01?"]);
    assert_eq!(links(&project), ["SWDEV-100 entry", "SWDEV-200 commit", "SWDEV-300 heading"]);
}

#[test]
fn the_disabling_pull_request_is_read_once() {
    let (repo, github) = disabled_by_pull_request();
    let setup = Setup::with_settings(&github.settings()).with_variable(TOKEN_VARIABLE, TOKEN);
    let project = setup.open(repo.path());
    for _ in 0..2 {
        history::sync(&project, &Task::silent()).unwrap();
    }
    assert_eq!(links(&project), FROM_PULL_REQUEST);
    assert_eq!(github.exchanges().len(), 1);
}

#[test]
fn a_pull_request_that_could_not_be_seen_is_asked_for_again() {
    let (repo, github) = disabled_by_pull_request();
    github.state().repo("acme/gpu").private = true;
    let setup = Setup::with_settings(&github.settings());
    let warned = warnings(|task| history::sync(&setup.open(repo.path()), task).unwrap());
    assert!(warned[0].starts_with("the pull requests that disabled tests were not read"));

    let setup = setup.with_variable(TOKEN_VARIABLE, TOKEN);
    let project = setup.open(repo.path());
    history::sync(&project, &Task::silent()).unwrap();
    assert_eq!(links(&project), FROM_PULL_REQUEST);
}

#[test]
fn a_commit_that_names_no_pull_request_is_traced_to_the_one_that_was_merged() {
    let repo = Repo::new();
    let commit = repo.write(MEMORY, memory(&["Unit_A: asan"])).commit("2026-01-01", "Disable");
    let github = GitHub::start_without_git("acme/gpu");
    let abandoned = Issue::pull_request(6, "Try", "JIRA ID: SWDEV-600");
    let rebased = Issue::pull_request(7, "Disable", "JIRA ID: SWDEV-700");
    for mut issue in [abandoned, rebased.merged("2026-01-01T12:00:00Z")] {
        issue.pull.as_mut().unwrap().head_sha = commit.clone();
        github.add_issue("acme/gpu", issue);
    }
    let setup = Setup::with_settings(&github.settings()).with_variable(TOKEN_VARIABLE, TOKEN);
    let project = setup.open(repo.path());
    history::sync(&project, &Task::silent()).unwrap();
    assert_eq!(links(&project), ["acme/gpu#7 commit", "SWDEV-700 pull_request"]);
    github.assert_conforms();
}
