use serde_json::json;
use unskip_testkit::github::{Issue, Job, Pull, Run};

use super::*;

const TEMPLATE: &str = "## Motivation\n\n<!-- Why? -->\n\n## Test Plan\n\n## Test Result\n\n## Submission Checklist\n\n- [ ] Read the guidelines\n";

/// CTest's log of these tests, each a line of shell.
fn ctest(scene: &Scene, name: &str, tests: &[(&str, &str)], times: u32) -> String {
    let tests = tests.iter().map(|(test, line)| format!("add_test({test} sh -c [[{line}]])\n"));
    scene.repo.write("out/CTestTestfile.cmake", String::from_iter(tests));
    scene.log(
        name,
        &format!("cd out; for i in $(seq {times}); do RUN=$i ctest --output-on-failure; done"),
    )
}

/// As CTest heads its log on Windows.
fn as_on_windows(log: String) -> String {
    let text = fs::read_to_string(&log).unwrap();
    let line = |it: &str| {
        if it.starts_with("Test project ") { "Test project C:/build" } else { it }.to_owned()
            + "\r\n"
    };
    fs::write(&log, String::from_iter(text.lines().map(line))).unwrap();
    log
}

fn blames((code, rows): (i32, Vec<Value>)) -> (i32, Value) {
    (code, rows.iter().map(|row| json!([row["test"], row["blame"]])).collect())
}

#[test]
fn two_logs_tell_new_old_fixed_and_vanished_tests_apart() {
    let scene = Scene::new("");
    let (pass, fail, rare) = ("true", "false", "test $RUN != 2");
    let before = [
        ("Fine", pass),
        ("Fixed", fail),
        ("Gone", pass),
        ("Hidden", fail),
        ("Lucky", rare),
        ("New", pass),
        ("Old", fail),
    ];
    let after = [
        ("Added", fail),
        ("Fine", pass),
        ("Fixed", pass),
        ("Lucky", pass),
        ("New", fail),
        ("Old", fail),
    ];
    let (before, after) = (ctest(&scene, "before", &before, 4), ctest(&scene, "after", &after, 4));
    let expected = json!([
        ["New", "new"],
        ["Gone", "did-not-run"],
        ["Hidden", "did-not-run"],
        ["Added", "unknown"],
        ["Lucky", "flaky"],
        ["Old", "on-base"],
        ["Fixed", "fixed"],
    ]);
    assert_eq!(
        blames(scene.json(&["compare", "--before", &before, "--after", &after])),
        (1, expected)
    );

    let outside = Unskip::in_dir(scene.unskip.home.path());
    assert_eq!(outside.run(&["compare", "--before=after", "--after=after"]).code, 0);
    assert_eq!(outside.run(&["compare", "--before=before", "--after=rocminfo"]).code, 2);
}

#[test]
fn a_fix_needs_passes_with_the_tests_that_ran_when_it_failed() {
    let scene = Scene::new("");
    let case =
        |name: &str, result: &str| format!("[ RUN      ] {name}\n[{result}] {name} (1 ms)\n");
    let process = |filter: &str, cases: &str| {
        let note = format!("Note: Google Test filter = {filter}\n");
        let (note, rule) = (if filter.is_empty() { "" } else { &note }, "[==========]");
        let tests = format!("{} tests from 1 test suite", cases.matches("[ RUN").count());
        format!("{note}{rule} Running {tests}.\n{cases}{rule} {tests} ran. (2 ms total)\n")
    };
    let (first, last) = (case("Copy.First", "       OK "), case("Copy.Last", "       OK "));
    let (suite, pair, alone) = ("", "Copy.First:Copy.Async", "Copy.Async");
    let log = |filter: &str, failures: usize, passes: usize| {
        let earlier = if filter == alone { "" } else { &first };
        let run = |result| process(filter, &format!("{earlier}{}", case("Copy.Async", result)));
        run("  FAILED  ").repeat(failures) + &run("       OK ").repeat(passes)
    };
    let blame = |before: &[String], after: &[String]| {
        let [before, after] = [before, after].map(|logs| {
            let folder = tempfile::tempdir_in(scene.unskip.home.path()).unwrap().keep();
            for (number, log) in logs.iter().enumerate() {
                fs::write(folder.join(format!("{number}.log")), log).unwrap();
            }
            folder.display().to_string()
        });
        let (_, rows) = scene.json(&["compare", "--before", &before, "--after", &after]);
        rows.into_iter().find(|row| row["test"] == "Copy.Async").unwrap()["blame"].clone()
    };

    let passes_alone = || log(alone, 0, 20);
    for before in [
        vec![log(suite, 20, 0)],
        vec![log(pair, 20, 0)],
        vec![log(suite, 1, 0) + &log(alone, 0, 1)],
        vec![log(suite, 20, 0), log(alone, 1, 99)],
    ] {
        assert_eq!(blame(&before, &[passes_alone()]), "unknown", "{before:?}");
    }
    let skips = format!("{first}{}", case("Copy.Async", "  SKIPPED "));
    assert_eq!(blame(&[log(suite, 4, 16)], &[passes_alone(), skips]), "unknown");
    assert_eq!(blame(&[log(suite, 4, 16)], &[passes_alone(), log(suite, 0, 1)]), "flaky");
    assert_eq!(blame(&[log(alone, 4, 16)], &[log(suite, 0, 20)]), "unknown");
    let with_reruns = |failures, passes| [log(suite, failures, passes) + &passes_alone()];
    assert_eq!(blame(&with_reruns(4, 16), &with_reruns(0, 1)), "flaky");
    assert_eq!(blame(&with_reruns(4, 16), &with_reruns(0, 20)), "fixed");
    assert_eq!(blame(&[log(pair, 2, 0), log(suite, 0, 18)], &[log(suite, 0, 1)]), "flaky");
    let one_by_one = (process("Copy.First", &first) + &log(alone, 0, 1)).repeat(20);
    assert_eq!(blame(&[log(pair, 4, 16)], &[one_by_one]), "unknown");
    // A failure that ends the program keeps the last test from running.
    let three = "Copy.First:Copy.Async:Copy.Last";
    let whole = process(three, &format!("{first}{}{last}", case("Copy.Async", "       OK ")));
    let before = [log(three, 4, 0) + &whole.repeat(16)];
    assert_eq!(blame(&before, &[whole.repeat(2)]), "flaky");
    assert_eq!(blame(&before, &[whole.repeat(20)]), "fixed");
    for (before, after) in [(suite, suite), (pair, pair), (pair, suite), (alone, alone)] {
        assert_eq!(blame(&[log(before, 4, 16)], &[log(after, 0, 20)]), "fixed", "{before}");
    }
}

#[test]
fn a_test_that_now_skips_itself_is_not_fixed() {
    let scene = Scene::new("");
    let run = |name, what| {
        let program = programs::gtest_suite().display().to_string();
        scene.log(name, &format!("OWN={what} '{program}' --gtest_filter=Gpu.Victim"))
    };
    let settings = "run: { skip_markers: [HIP_SKIP_THIS_TEST] }";
    fs::write(scene.home("unskip.yaml"), settings).unwrap();
    let compared =
        scene.json(&["compare", "--before", &run("a", "fail"), "--after", &run("b", "skip")]);
    assert_eq!(blames(compared), (1, json!([["Gpu.Victim", "did-not-run"]])));
}

#[test]
fn a_windows_only_fix_is_shown_by_its_logs_and_its_pull_request_follows_the_template() {
    let scene = Scene::new("  Unit_Copy:\n    level: 2\n    disabled: [amd_windows]\n");
    scene
        .repo
        .write(".github/pull_request_template.md", TEMPLATE)
        .commit("2026-06-02", "Add a template");
    let (scene, github) = scene.with_github("");
    let before = as_on_windows(ctest(&scene, "before", &[("Unit_Copy", "test $RUN -gt 14")], 20));
    let on_linux = ctest(&scene, "linux", &[("Unit_Copy", "true")], 20);
    fs::write(scene.home("after"), fs::read_to_string(&on_linux).unwrap().repeat(10)).unwrap();
    let after = as_on_windows(scene.home("after").display().to_string());
    fs::write(
        &on_linux,
        "shell: /usr/bin/bash -e {0}\n".to_owned() + &fs::read_to_string(&on_linux).unwrap(),
    )
    .unwrap();
    let record = |after| {
        scene.unskip.run(&[
            "compare",
            "--before",
            &before,
            "--after",
            after,
            "--target=amd_windows",
            "--record",
        ])
    };
    let proof = || scene.unskip.ok(&["proof", "Unit_Copy"]);
    assert_eq!(
        (
            record(&on_linux).code,
            scene.unskip.run(&["compare", "--before", &before, "--after", &on_linux]).code
        ),
        (2, 2)
    );
    assert_has(&proof(), &["to rule out is 5%"]);

    let sentence = "Failed 14 of 20 before, 0 of 200 after.";
    assert_has(&record(&after).stdout, &["fixed", sentence]);
    assert_has(&record(&after).stderr, &["Nothing was recorded"]);
    assert_has(&proof(), &["to rule out is 20% (it failed 14 of 20 attempts before its fix)"]);
    scene.unskip.ok(&["enable", "Unit_Copy", "--target=amd_windows", "--pr"]);
    let body = github.pulls().remove(0).body.unwrap();
    assert_has(
        body.split("## Test Result").nth(1).unwrap(),
        &[sentence, "## Submission Checklist", "- [ ] Read the guidelines"],
    );
    assert!(body.starts_with("## Motivation\n"), "{body}");

    // A failure since then takes the fix back.
    let mut import = scene.unskip.command(&[
        "import",
        &before,
        "--target=amd_windows",
        "--commit=HEAD",
        "--at=2026-12-02",
    ]);
    assert!(import.env("UNSKIP_NOW", "2026-12-03T00:00:00Z").output().unwrap().status.success());
    assert_has(&proof(), &["to rule out is 5%"]);
    assert_has(&record(&after).stderr, &["Unit_Copy has failed since the later log"]);
}

#[test]
fn a_stress_run_does_not_raise_the_rate_that_ci_measured() {
    let scene = Scene::new("  Unit_Copy:\n    level: 2\n    disabled: [amd_linux]\n");
    let log = |name, line| ctest(&scene, name, &[("Unit_Copy", line)], 20);
    let in_ci = log("ci", "test $RUN != 2");
    scene.unskip.ok(&["import", &in_ci, "--target=amd_linux", "--at=2026-05-20"]);
    let (before, after) = (log("before", "false"), log("after", "true"));
    let compare = ["compare", "--before", &before, "--after", &after, "--target=amd_linux"];
    assert_has(&scene.unskip.ok(&[&compare[..], &["--record"]].concat()), &["fixed"]);
    let (_, proofs) = scene.json(&["proof", "Unit_Copy"]);
    assert_eq!(proofs[0]["rate_source"]["failures"], 1, "{}", proofs[0]);
}

#[test]
fn the_passes_of_a_cancelled_run_show_no_fix() {
    let scene = Scene::new("");
    let evidence = |name: &str, line| {
        ctest(&scene, "log", &[("Unit_Copy", line)], 0);
        let file = scene.home(name).display().to_string();
        let run = ["run", "Unit_Copy", "--target=amd_linux", "--ctest-dir=out", "--repeat=5"];
        scene.unskip.run(&[&run[..], &["--evidence", &file]].concat());
        file
    };
    let (before, after) = (evidence("before.json", "false"), evidence("after.json", "true"));
    let blame = || scene.json(&["compare", "--before", &before, "--after", &after]).1.remove(0);
    assert_eq!(blame()["blame"], "fixed");
    let fields = fs::read_to_string(&after).unwrap().replace("\": ", "\":");
    fs::write(&after, fields.replace("\"cancelled\":false", "\"cancelled\":true")).unwrap();
    assert_ne!(blame()["blame"], "fixed");
}

#[test]
fn a_pull_request_s_failures_are_told_from_those_of_its_base_in_one_comment() {
    let (scene, github) = Scene::new("").with_github("ci: [{ workflows: [ci.yml] }]\n");
    let (repo, base) = (&scene.repo, scene.repo.head());
    repo.git(&["checkout", "-b", "topic"]);
    let head = repo.write("code.cc", "int a;\n").commit("2026-11-21", "Change");
    repo.push();
    repo.git(&["checkout", "main"]);
    let pull = Pull { base: "main".into(), ..Pull::default() };
    github.add_issue(UPSTREAM, Issue { pull: Some(pull), ..Issue::new(7, "Change") });
    let ci = |run: Run, new: &str| {
        let log = ctest(&scene, "ci.log", &[("Unit_Old", "false"), ("Unit_New<a|b>", new)], 1);
        let job = Job::new(
            "Linux::release / Test hip-tests (shard 1/1) (gfx950)",
            &fs::read_to_string(log).unwrap(),
        );
        github.add_run(UPSTREAM, run.with(job));
        scene.unskip.ok(&["sync"]);
    };
    let push = |day| {
        Run::push("ci.yml", "topic", &head, &format!("2026-11-{day}T10:00:00Z")).on("pull_request")
    };
    let comments =
        || Vec::from_iter(github.issue(UPSTREAM, 7).comments.into_iter().map(|it| it.body));
    ci(Run::push("ci.yml", "main", &base, "2026-11-20T10:00:00Z"), "true");
    ci(push(22), "false");

    let preview = scene.unskip.run(&["compare", "7", "--comment", "--dry-run"]).stdout;
    assert!(comments().is_empty());
    let expected = json!([["Unit_New<a|b>", "new"], ["Unit_Old", "on-base"]]);
    assert_eq!(blames(scene.json(&["compare", "7", "--comment"])), (1, expected));
    assert_has(&comments()[0], &[preview.trim(), "has new failures", r"`Unit_New<a\|b>`"]);

    ci(push(23), "true");
    assert_eq!(scene.unskip.run(&["compare", "7", "--comment"]).code, 0);
    assert!(
        matches!(&comments()[..], [only] if only.contains("No new failures")),
        "{:?}",
        comments()
    );
}
