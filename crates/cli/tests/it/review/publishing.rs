use unskip_testkit::github::{Effect, Fault, GitHub, Issue};

use super::{CATALOG, REPO, TICKETS, catalog, checkout, import_tickets, signed_in};

fn bodies(github: &GitHub) -> Vec<String> {
    let mut state = github.state();
    state.repo(REPO).issues.values().map(|issue| issue.body.clone().unwrap_or_default()).collect()
}

#[test]
fn publishing_twice_leaves_one_issue_with_ticket_keys_and_no_jira_text() {
    let repo = checkout("2025-01-06", &[("Unit_A", "amd_linux", "GPU-1")]);
    let github = GitHub::start_without_git(REPO);
    let unskip = signed_in(&repo, &github, TICKETS);
    import_tickets(&unskip, "GPU-1,secret chip hangs,Open,,secret-dev,\n");

    let preview = unskip.ok(&["review", "--publish", "--dry-run"]);
    assert_eq!(github.exchanges().len(), 0);
    assert_eq!(unskip.rows(&["review", "--publish"])[0]["created"], true);
    assert_eq!(bodies(&github), [preview.as_str()]);
    assert!(preview.contains("the assignee of GPU-1") && !preview.contains("secret"), "{preview}");

    let cases = [("Unit_A", "amd_linux", "GPU-1"), ("Unit_B", "asan", "leaks")];
    repo.write(CATALOG, catalog(&cases)).commit("2026-11-30", "One more");
    let teammate = signed_in(&repo, &github, TICKETS);
    assert_eq!(teammate.rows(&["review", "--publish"])[0]["created"], false);
    assert!(matches!(&bodies(&github)[..], [body] if body.contains("Unit_B")));
    // A workflow's token may not ask who it is.
    assert_eq!(github.count("GET", "/user$"), 0);
    assert_eq!(unskip.run(&["review", "--publish", "--with-jira-text"]).code, 2);
}

#[test]
fn a_lost_reply_opens_no_second_issue_and_one_that_quotes_the_review_is_left_alone() {
    let repo = checkout("2025-01-06", &[("Unit_A", "amd_linux", "hangs")]);
    let github = GitHub::start_without_git(REPO);
    let unskip = signed_in(&repo, &github, "");
    let quote = format!("See this:\n{}", unskip.ok(&["review", "--publish", "--dry-run"]));
    github.add_issue(REPO, Issue { body: Some(quote.clone()), ..Issue::new(1, "A question") });

    github.inject(Fault::once("POST", "/issues$", Effect::LoseReply));
    assert_eq!(unskip.run(&["review", "--publish"]).code, 3);
    assert!(unskip.ok(&["review", "--publish"]).starts_with("Updated"));
    assert!(matches!(&bodies(&github)[..], [first, _] if *first == quote));
}
