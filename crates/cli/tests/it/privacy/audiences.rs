use unskip_testkit::github::{Comment, Issue};

use super::{REPO, Scene, assert_lacks, in_home, on_disk, secrets::import_failure};
use crate::support::Unskip;

const TICKET_TEXT: [&str; 3] = ["quasar", "pulsar", "nebula"];
const REASONS: [&str; 2] = ["customer-zeta", "customer-omega"];

/// One who has read a private issue, and made a decision and a note.
fn triager(scene: &Scene) -> Unskip {
    let issue = Issue {
        body: Some("pulsar".into()),
        comments: vec![Comment::new("dev-1", "nebula", "2026-11-01T10:00:00Z")],
        ..Issue::new(1, "quasar").closed("completed", "2026-11-02T10:00:00Z")
    };
    scene.github.add_issue("acme/inner", issue);
    scene.github.state().repo("acme/inner").private = true;
    let unskip = scene.user("sharing: {remote: origin}");
    unskip.ok(&["sync"]);
    unskip.ok(&["keep", "Unit_Fill", "--reason", REASONS[0]]);
    unskip.ok(&["note", "Unit_Copy", "--reason", REASONS[1]]);
    unskip
}

fn queues(unskip: &Unskip) -> Vec<String> {
    unskip.rows(&["--offline", "list"]).iter().map(|row| row["queue"].to_string()).collect()
}

fn backup(unskip: &Unskip, name: &str, options: &[&str]) -> String {
    let file = in_home(unskip, name);
    unskip.ok(&[&["backup", &file], options].concat());
    file
}

#[test]
fn a_backup_has_the_reasons_and_no_ticket_s_text_unless_that_is_asked_for() {
    let scene = Scene::new();
    let unskip = triager(&scene);
    let whole = on_disk(backup(&unskip, "whole.db", &["--with-jira-text"]));
    assert!(TICKET_TEXT.iter().chain(&REASONS).all(|it| whole.contains(it)));

    let file = backup(&unskip, "team.db", &[]);
    assert!(REASONS.iter().all(|it| on_disk(&file).contains(it)));
    assert_lacks(&on_disk(&file), &TICKET_TEXT);

    unskip.ok(&["restore", &file]);
    assert!(unskip.ok(&["--offline", "ticket", "show", "acme/inner#1"]).contains("nebula"));

    let teammate = scene.user("");
    teammate.ok(&["restore", &file]);
    assert_eq!(queues(&teammate), queues(&unskip));
    teammate.ok(&["sync"]);
    assert!(teammate.ok(&["ticket", "show", "acme/inner#1"]).contains("nebula"));
}

#[test]
fn nothing_that_is_uploaded_or_posted_has_private_text() {
    let scene = Scene::new();
    let unskip = triager(&scene);
    let private = [&TICKET_TEXT[..], &REASONS].concat();
    let asked_for = unskip.ok(&["review", "--json", "--with-jira-text"]);
    assert!(REASONS.iter().all(|it| asked_for.contains(it)));

    // Every other kind of decision, and a ruling.
    for output in ["error: wrong sum", "error: wrong product", "error: wrong root"] {
        import_failure(&unskip, output);
    }
    let failures = unskip.rows(&["failures"]);
    let job = |at: usize| failures[at]["latest"]["key"].as_str().unwrap();
    for command in [
        &["overrule", job(0), "--set-aside"][..],
        &["correct", "Unit_Fill", "--excuse", job(1)],
        &["correct", "Unit_Fill", "--fix-landed"],
        &["assign", "Unit_Copy", "--owner", "dev-2"],
        &["link", "Unit_Fill", "--ticket", "acme/inner#1"],
        &["snooze", "Unit_Copy", "--days", "3"],
    ] {
        unskip.ok(&[command, &["--reason", REASONS[0]]].concat());
    }
    for report in [&["review"][..], &["review", "--release", "main", "--against", "main"]] {
        for format in ["md", "html", "csv", "json"] {
            assert_lacks(&unskip.ok(&[report, &["--format", format]].concat()), &private);
        }
    }
    // A workflow's log is as public as its uploads.
    for command in [
        "sync",
        "ticket comment acme/inner#1",
        "ticket file Unit_Fill --flaky --in acme/gpu",
        "trial start Unit_Fill --target amd_linux --dry-run",
    ] {
        let output = unskip.run(&Vec::from_iter(command.split(' ')));
        assert_eq!(output.code, 0, "{output:?}");
        assert_lacks(&(output.stdout + &output.stderr), &private);
    }

    unskip.ok(&["review", "--publish"]);
    unskip.ok(&["ticket", "file", "Unit_Copy", "Unit_Fill", "--in", REPO, "--post"]);
    unskip.ok(&["enable", "Unit_Copy", "Unit_Fill", "--target", "amd_linux", "--pr"]);
    for number in 1..=3 {
        let Issue { title, body, .. } = scene.github.issue(REPO, number);
        assert_lacks(&(title + &body.unwrap()), &private);
    }

    assert!(unskip.ok(&["review", "workflow"]).contains("unskip backup --public "));
    assert_lacks(&on_disk(backup(&unskip, "public.db", &["--public"])), &private);
    let in_workflow = unskip.with_variable("GITHUB_ACTIONS", "true");
    assert_lacks(&on_disk(backup(&in_workflow, "uploaded.db", &[])), &private);
}

#[test]
fn a_public_copy_keeps_the_decisions_and_costs_nobody_their_reasons() {
    let scene = Scene::new();
    let unskip = triager(&scene);
    let file = backup(&unskip, "public.db", &["--public"]);
    let has_reasons = |it: &Unskip| it.ok(&["show", "Unit_Fill"]).contains(REASONS[0]);

    unskip.ok(&["restore", &file]);
    assert!(has_reasons(&unskip));

    let teammate = scene.user("sharing: {remote: origin}");
    teammate.ok(&["restore", &file]);
    assert!(queues(&teammate) == queues(&unskip) && !has_reasons(&teammate));
    teammate.ok(&["share"]);
    unskip.ok(&["share"]);
    teammate.ok(&["sync"]);
    assert!(has_reasons(&teammate));
}
