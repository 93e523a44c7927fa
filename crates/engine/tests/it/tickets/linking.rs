//! From a ticket to its disables, and from a test to the tickets that name it.

use unskip_engine::{
    Task,
    actions::{
        changes::{self, Destination},
        decide,
        linking::{self, Basis},
    },
    sources::change_set::ChangeSet,
    views::board,
};
use unskip_model::{
    Action, EventKind,
    Queue::{NoTicket, TicketClosed, Waiting},
    TicketSource,
};
use unskip_testkit::{
    github,
    jira::{Issue, Kind},
};

use super::{REPO, Scene};

#[test]
fn a_page_lists_every_disable_with_its_source_and_an_umbrella_decides_nothing() {
    let scene = Scene::with_settings(
        Kind::Cloud,
        &["GPU-1", "flaky", "GPU-2"],
        "tickets:\n  umbrellas: [GPU-2]\n",
    );
    ["GPU-1", "GPU-2", "GPU-900"]
        .iter()
        .for_each(|key| scene.jira.add(key, Issue::open("a").closed("Fixed")));
    scene.sync();
    assert_eq!(scene.queues(), [TicketClosed, NoTicket, NoTicket]);
    assert_eq!([scene.page("GPU-1").row.umbrella, scene.page("GPU-2").row.umbrella], [false, true]);

    let link = Action::Link { ticket: "gpu-1".into() };
    decide::decide(&scene.project, &[scene.rows()[1].key()], &link, "").unwrap();
    let sources = |key| Vec::from_iter(scene.page(key).citations.iter().map(|cited| cited.source));
    assert_eq!(sources("GPU-1"), [TicketSource::Entry, TicketSource::Manual]);
    assert_eq!(sources("GPU-900"), [TicketSource::Commit; 3]);

    let all: Vec<_> =
        scene.page("GPU-1").citations.iter().map(|cited| cited.disable.key()).collect();
    decide::decide(&scene.project, &all, &Action::Unlink { ticket: "GPU-1".into() }, "").unwrap();
    assert_eq!(sources("GPU-1"), []);
}

#[test]
fn a_comment_that_names_a_test_suggests_a_link_which_can_reach_the_catalog() {
    let scene = Scene::new(Kind::DataCenter, &["GPU-1", "flaky", "flaky"]);
    scene.jira.add(
        "GPU-1",
        Issue::open("a").with_comment("dev-1", "Same in {{Unit_1}}, and in Unit_2_Async"),
    );
    scene.sync();
    let comments_on = |test| {
        let timeline = board::detail(&scene.project, test, None).unwrap().timeline;
        Vec::from_iter(
            timeline
                .into_iter()
                .filter(|event| event.kind == EventKind::Comment)
                .map(|event| event.title),
        )
    };
    assert_eq!(
        comments_on("Unit_1"),
        ["A comment on GPU-1 names this test, so it may be the ticket to link"]
    );
    assert_eq!(comments_on("Unit_2"), [""; 0]);

    let suggestions = linking::suggestions(&scene.project, None).unwrap();
    let found =
        suggestions.iter().map(|it| (it.disable.test.as_str(), it.ticket.as_str(), it.basis));
    assert_eq!(
        Vec::from_iter(found),
        [
            ("Unit_1", "GPU-1", Basis::Mention),
            ("Unit_1", "GPU-900", Basis::Commit),
            ("Unit_2", "GPU-900", Basis::Commit)
        ]
    );
    linking::accept(&scene.project, &suggestions[..1]).unwrap();
    assert_eq!(scene.queues(), [Waiting, Waiting, NoTicket]);
    assert_eq!(comments_on("Unit_1"), ["A comment on GPU-1 names this test"]);

    let set = ChangeSet::of(linking::unwritten_links(&scene.project, None).unwrap());
    let diff = changes::preview(&scene.project, &set, Destination::WorkTree, &Task::silent())
        .unwrap()
        .diff;
    assert_eq!(
        diff.lines().filter(|line| line.starts_with("+ ") && line.contains("GPU-1")).count(),
        1,
        "{diff}"
    );
}

#[test]
fn a_named_fix_is_shown_with_whether_it_has_merged_and_is_in_the_branch() {
    let scene = Scene::new(Kind::Cloud, &["GPU-1"]);
    scene.repo.git(&["switch", "-qc", "side"]);
    let on_side = scene.repo.write("side.c", "").commit("2026-11-02", "Mend it elsewhere");
    scene.repo.git(&["switch", "-q", "main"]);
    let on_main = scene.repo.write("main.c", "").commit("2026-11-03", "Mend it");
    let merged_as = |number, commit: &str| {
        let mut issue = github::Issue::pull_request(number, "x", "").merged("2026-11-04T00:00:00Z");
        issue.pull.as_mut().unwrap().merge_commit = Some(commit.to_owned());
        issue
    };
    scene.github.add_issue(REPO, merged_as(1, &on_main));
    scene.github.add_issue(REPO, merged_as(2, &on_side));
    scene.github.add_issue(REPO, github::Issue::pull_request(3, "x", ""));
    scene.github.add_issue("acme/driver", merged_as(4, &"f".repeat(40)));
    let issue = Issue::open("a")
        .with_comment("dev-1", "Fixed by #1 and PR #2. Seen first in PR #3, build 1234567")
        .with_comment("dev-1", format!("The fix is {}", &on_main[..20]))
        .with_remote_link("Driver change", "https://github.com/acme/driver/pull/4");
    scene.jira.add("GPU-1", issue);
    scene.sync();

    let fixes = scene.page("GPU-1").fixes;
    let found =
        fixes.iter().map(|fix| (fix.name.as_str(), fix.called_a_fix, fix.merged, fix.in_branch));
    assert_eq!(
        Vec::from_iter(found),
        [
            ("acme/runtime#1", true, Some(true), Some(true)),
            ("acme/runtime#2", true, Some(true), Some(false)),
            ("acme/runtime#3", false, Some(false), Some(false)),
            (&on_main[..20], true, Some(true), Some(true)),
            ("acme/driver#4", false, Some(true), None),
        ]
    );
    let timeline = board::detail(&scene.project, "Unit_0", None).unwrap().timeline;
    assert!(
        timeline
            .iter()
            .any(|event| event.detail.as_deref()
                == Some("acme/runtime#1 has merged, and is in main."))
    );
}
