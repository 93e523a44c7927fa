use std::ops::Range;

use unskip_testkit::{
    github,
    jira::{self, Issue, Jira, Kind},
};

use super::*;

const HAND_OVER: [&str; 4] = ["ticket", "hand-over", "Unit_Copy", "--target=amd_linux"];
const PASSED: &str = "Passed";
const FAILED: &str = "***Failed";

fn off(ticket: &str) -> String {
    format!("  Unit_Copy:\n    level: 2\n    # {ticket}\n    disabled: [amd_linux]\n")
}

/// `Unit_Copy` fails since the last commit, and has been diagnosed and bisected.
fn investigate(scene: &Scene) {
    let (repo, good) =
        (&scene.repo, scene.repo.write("status", "true").commit("2026-11-01", "Work"));
    repo.write("status", "false");
    repo.git(&["-c", "user.name=Ada Lovelace", "commit", "--all", "-m", "Copy faster"]);
    let build =
        r#"mkdir -p out; echo "add_test(Unit_Copy sh -c $(cat status))" >out/CTestTestfile.cmake"#;
    scene.shell(build);
    let test = ["Unit_Copy", "--target=amd_linux", "--ctest-dir=out"];
    assert_eq!(scene.unskip.run(&[&["diagnose", "--commit=HEAD"], &test[..]].concat()).code, 1);
    scene
        .unskip
        .ok(&[&["bisect", "--bad=HEAD", "--good", &good, "--build", build], &test[..]].concat());
}

fn import(scene: &Scene, commit: &str, at: &str, result: &str) {
    let log = scene.log("ci.log", &format!("echo '1/1 Test #1: Unit_Copy ....{result}  0.01 sec'"));
    scene.unskip.ok(&["import", &log, "--target=amd_linux", "--commit", commit, "--at", at]);
}

/// A commit on each of these days, with a CI job for each result.
fn february(scene: &Scene, days: Range<u32>, subject: &str, results: &[&str]) {
    for day in days {
        let date = format!("2027-02-{day:02}");
        let commit = scene.repo.write("status", &date).commit(&date, subject);
        for (hour, result) in (20..).zip(results) {
            import(scene, &commit, &format!("{date}T{hour}:00:00Z"), result);
        }
    }
    scene.unskip.ok(&["sync"]);
}

fn with_jira(scene: Scene, jira: &Jira) -> Scene {
    let unskip = scene.unskip.with_settings(&jira.settings("GPU"));
    let unskip = unskip
        .with_variable("JIRA_API_TOKEN", jira::TOKEN)
        .with_variable("JIRA_EMAIL", jira::EMAIL);
    Scene { unskip, ..scene }
}

#[test]
fn the_ticket_gets_one_comment_with_the_findings_and_is_reopened_on_request() {
    for kind in Kind::BOTH {
        let jira = Jira::start(kind);
        jira.add("GPU-12", Issue::open("Copy hangs").closed("Fixed"));
        let scene = with_jira(Scene::new(&off("GPU-12")), &jira);
        let hand_over = |more: &[&str]| scene.unskip.run(&[&HAND_OVER, more].concat());
        assert_has(&hand_over(&[]).stderr, &["nothing shows that Unit_Copy fails"]);
        investigate(&scene);
        scene.unskip.ok(&["sync"]);
        jira.take_requests();

        let findings = ["always-fails", "sh -c false", "Ada Lovelace", "Copy faster", "gfx942"];
        let preview = hand_over(&[]);
        assert_has(&preview.stdout, &findings);
        assert_has(
            &preview.stderr,
            &["Nothing was sent", "GPU-12 is closed, and a test has failed since"],
        );
        assert!(jira.take_requests().is_empty());

        assert_has(&hand_over(&["--post"]).stderr, &["--reopen"]);
        jira.state().denied.push("TRANSITION_ISSUES");
        assert_eq!(
            (hand_over(&["--post", "--reopen"]).code, &*jira.issue("GPU-12").status),
            (1, "Closed")
        );
        jira.state().denied.clear();
        assert_eq!(
            [hand_over(&["--post", "--reopen"]).code, hand_over(&["--post", "--reopen"]).code],
            [0, 0]
        );
        let ticket = jira.issue("GPU-12");
        assert_eq!((&*ticket.status, ticket.comments.len()), ("Reopened", 1));
        assert_has(&ticket.comments[0].body.to_string().replace('\\', ""), &findings);
    }
}

#[test]
fn a_github_issue_is_reopened_too() {
    let (scene, github) = Scene::new(&off("acme/gpu#5")).with_github("");
    github.add_issue(
        UPSTREAM,
        github::Issue::new(5, "Copy hangs").closed("completed", "2026-10-01T00:00:00Z"),
    );
    investigate(&scene);
    scene.unskip.ok(&[&HAND_OVER[..], &["--post", "--reopen"]].concat());
    let issue = github.issue(UPSTREAM, 5);
    assert_eq!((issue.state(), issue.comments.len()), ("open", 1));
}

#[test]
fn a_new_ticket_names_every_test_and_tracks_them_from_then_on() {
    let (jira, names) =
        (Jira::start(Kind::Cloud), (0..176).map(|it| format!("Unit_hipMemcpy_Case{it}_End")));
    let (scene, names) = (with_jira(Scene::new(""), &jira), Vec::from_iter(names));
    let tests = names.iter().map(|name| format!("add_test({name} false)\n"));
    scene.repo.write("out/CTestTestfile.cmake", String::from_iter(tests));
    scene.unskip.ok(&[
        "import",
        &scene.log("ci.log", "cd out; ctest"),
        "--target=amd_linux",
        "--at=2026-11-30",
    ]);
    let args = ["ticket", "hand-over", "--target=amd_linux"].into_iter();
    let args: Vec<_> = args.chain(names.iter().map(String::as_str)).collect();
    assert_has(&scene.unskip.run(&args).stderr, &["no ticket tracks these tests"]);

    let filed = scene.unskip.rows(&[&args[..], &["--in=GPU", "--post"]].concat()).remove(0);
    let description = jira.issue(text(&filed["ticket"])).description.to_string();
    assert_has(&description, &Vec::from_iter(names.iter().map(String::as_str)));
    assert_eq!(scene.unskip.rows(&args[..4])[0]["ticket"], filed["ticket"]);
}

#[test]
fn the_offered_re_disable_has_the_old_ticket_and_works_as_printed() {
    let entry = "  Unit_Copy:\n    level: [2]\n";
    let mapping = "    disabled:\n      targets: [amd_linux]\n      reason: SWDEV-512345 hangs\n";
    let scene = Scene::new(&format!("{entry}{mapping}"));
    scene
        .repo
        .write(CATALOG, scene.repo.read(CATALOG).replace(mapping, ""))
        .commit("2026-11-10", "Enable");
    scene.repo.git(&["branch", "release/1"]);
    let (scene, github) = scene.with_github("follow: [release/1]\n");
    scene.repo.write("out/CTestTestfile.cmake", "add_test(Unit_Copy false)");
    let log = scene.log("ci.log", "cd out; ctest");
    for day in ["--at=2026-11-20", "--at=2026-11-21"] {
        scene.unskip.ok(&[
            "import",
            &log,
            "--target=amd_linux",
            "--commit=HEAD",
            "--branch=release/1",
            day,
        ]);
    }
    let row = scene.unskip.rows(&["watch", "--branch=release/1"]).remove(0);
    let (code, output) = scene.shell(text(&row["disable_command"]));
    assert_eq!(code, 0, "{output}");
    let opened = github.pulls().remove(0);
    assert_eq!(opened.pull.unwrap().base, "release/1");
    assert_has(&opened.body.unwrap(), &["JIRA ID: SWDEV-512345"]);
}

#[test]
fn list_and_review_give_one_person_s_work() {
    let entry = |name, comment| {
        format!("  Unit_{name}:\n    level: 2\n{comment}    disabled: [amd_linux]\n")
    };
    let cases =
        [entry("Assigned", ""), entry("Ticket", "    # GPU-12\n"), entry("Team", "")].concat();
    let jira = Jira::start(Kind::Cloud);
    jira.add(
        "GPU-12",
        Issue { assignee: Some("Triager".into()), ..Issue::open("Hangs").closed("Fixed") },
    );
    let scene = with_jira(Scene::new(&cases), &jira);
    scene.repo.write("CODEOWNERS", "* @acme/runtime @grace\n");
    scene.unskip.ok(&["sync"]);
    scene.unskip.ok(&["assign", "Unit_Assigned", "--owner", "triager@example.com"]);
    for (owner, expected) in
        [("me", &["Unit_Assigned", "Unit_Ticket"][..]), ("Grace", &["Unit_Team"]), ("nobody", &[])]
    {
        let rows = scene.unskip.rows(&["list", "--owner", owner]);
        assert_eq!(Vec::from_iter(rows.iter().map(|row| text(&row["test"]))), expected);
        let review = scene.unskip.rows(&["review", "--owner", owner]).remove(0);
        let items = review["sections"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|it| it["items"].as_array().unwrap());
        let mut tests: Vec<_> =
            items.flat_map(|it| it["tests"].as_array().unwrap()).map(text).collect();
        tests.sort_unstable();
        assert_eq!(tests, expected);
    }
}

#[test]
fn the_bisection_of_an_earlier_regression_blames_nobody_for_a_new_one() {
    let jira = Jira::start(Kind::Cloud);
    jira.add("GPU-12", Issue::open("Copy hangs"));
    let mut scene = with_jira(Scene::new(&off("GPU-12")), &jira);
    investigate(&scene);
    scene.unskip = scene.unskip.with_variable("UNSKIP_NOW", "2027-03-01T00:00:00Z");
    february(&scene, 1..21, "Mend copy", &[PASSED]);
    february(&scene, 21..25, "Break again", &[FAILED]);

    let preview = scene.unskip.ok(&HAND_OVER);
    assert_has(&preview, &["Where it began", "Break again"]);
    assert!(!preview.contains("Copy faster"), "{preview}");
}

#[test]
fn the_bisection_of_a_fixed_break_blames_nobody_for_a_later_flake() {
    let jira = Jira::start(Kind::Cloud);
    jira.add("GPU-12", Issue::open("Copy hangs"));
    let mut scene = with_jira(Scene::new(&off("GPU-12")), &jira);
    investigate(&scene);
    // The guilty commit arrives inside a merge.
    scene.repo.git(&["reset", "--hard", "HEAD^"]);
    scene.repo.git(&["merge", "--no-ff", "-m", "Merge", "ORIG_HEAD"]);
    import(&scene, "HEAD^", "2026-11-20", PASSED);
    import(&scene, "HEAD", "2026-11-21", FAILED);
    scene.unskip = scene.unskip.with_variable("UNSKIP_NOW", "2027-03-01T00:00:00Z");
    february(&scene, 1..8, "Other work", &[FAILED]);
    assert_has(&scene.unskip.ok(&HAND_OVER), &["Copy faster", "Bisected on 2026-12-01."]);

    february(&scene, 8..24, "Mend copy", &[PASSED]);
    february(&scene, 24..27, "Add a race", &[FAILED, PASSED]);
    assert_eq!(scene.unskip.rows(&["tests"])[0]["state"], "flaky");
    let preview = scene.unskip.ok(&HAND_OVER);
    assert!(!preview.contains("Where it began"), "{preview}");

    investigate(&scene);
    assert_has(&scene.unskip.ok(&HAND_OVER), &["Where it began", "Bisected on 2027-03-01."]);
}
