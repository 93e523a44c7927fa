use unskip_testkit::{
    corpus,
    github::{GitHub, TOKEN, TOKEN_VARIABLE},
    repo::Repo,
};

use super::{MEMORY, checkout};
use crate::support::Unskip;

const CASES: &str = "  Unit_Copy:
    level: 2
    disabled:
      targets: [amd_windows, asan]
      reason: \"SWDEV-100 - hangs on Windows\"
  Unit_Fill:
    level: 2
";

#[test]
fn enable_prints_the_diff_and_then_writes_it_with_a_new_reason() {
    let repo = checkout(CASES);
    let unskip = Unskip::in_dir(repo.path());
    let enable = ["enable", "Unit_Copy", "--target", "amd_windows"];
    let shown = unskip.run(&enable);
    assert!(shown.stdout.contains("-      targets: [amd_windows, asan]\n+      targets: [asan]\n"));
    assert!(shown.stderr.contains("still speaks of amd_windows"), "{}", shown.stderr);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");

    unskip.ok(&[&enable[..], &["--reason", "SWDEV-100 - leaks", "--write"]].concat());
    assert!(repo.read(MEMORY).contains("targets: [asan]\n      reason: \"SWDEV-100 - leaks\"\n"));
}

#[test]
fn disable_and_reason_edit_the_work_tree() {
    let repo = checkout(CASES);
    let unskip = Unskip::in_dir(repo.path());
    let rows = unskip.rows(&[
        "disable",
        "Unit_Fill",
        "--target",
        "asan,gfx942",
        "--reason",
        "-ROCM-1",
        "--write",
    ]);
    assert_eq!((&rows[0]["written"], &rows[0]["files"][0]["added"]), (&true.into(), &3.into()));
    unskip.ok(&[
        "reason",
        "Unit_Fill",
        "--target",
        "asan",
        "gfx942",
        "--unsupported",
        "--add-ticket",
        "ROCM-2",
        "--write",
    ]);
    let moved = "    level: 2\n    unsupported:\n      targets: [asan, gfx942]\n      reason: \"-ROCM-1. ROCM-2\"\n";
    assert!(repo.read(MEMORY).ends_with(moved), "{}", repo.read(MEMORY));
}

#[test]
fn bad_input_gets_its_next_step_and_changes_nothing() {
    let repo = checkout(CASES);
    repo.write(&MEMORY.replace("memory", "graph"), "graph:\n  Unit_Node:\n    disabled: [asan\n");
    repo.commit("2026-06-02", "Break a file");
    let unskip = Unskip::in_dir(repo.path());
    for (args, code, expected) in [
        ("enable Unit_Cpoy --target asan", 2, "next: Did you mean Unit_Copy?"),
        ("enable Unit_Copy --target asan amd_wsl", 2, "next: It is off on amd_windows and asan."),
        ("enable Unit_Node --target asan", 2, "error: catch/config/configs/unit/graph.yaml:"),
        ("enable Unit_Copy --target asan --ticket soon", 2, "`soon` is not a ticket"),
        (
            "disable Unit_Fill --target amd-linux --reason ROCM-1",
            2,
            "next: Did you mean amd_linux?",
        ),
        ("disable Unit_Fill --target asan --reason slow", 1, "names no Jira key"),
    ] {
        let output = unskip.run(&args.split(' ').chain(["--write"]).collect::<Vec<_>>());
        assert!(output.code == code && output.stderr.contains(expected), "{args}: {output:?}");
    }
    assert_eq!(repo.git(&["status", "--porcelain"]), "");

    let empty = Repo::new();
    let output = Unskip::in_dir(empty.path()).run(&["enable", "Unit_Copy", "--target", "asan"]);
    assert!(output.code == 2 && output.stderr.contains("there is no catalog"), "{output:?}");
}

#[test]
fn a_pull_request_is_shown_then_opened_once() {
    let repo = checkout(CASES);
    let github = GitHub::start("acme/gpu", repo.publish().path());
    let unskip = Unskip::in_dir(repo.path())
        .with_settings(&github.settings())
        .with_variable(TOKEN_VARIABLE, TOKEN);
    let open = ["enable", "Unit_Copy", "--target", "asan", "--pr"];
    let shown = unskip.ok(&[&open[..], &["--dry-run"]].concat());
    assert!(shown.starts_with("fix(hip-tests): re-enable Unit_Copy on asan\n"), "{shown}");
    assert_eq!(github.exchanges().len(), 0);

    let opened = unskip.ok(&open);
    assert_eq!(unskip.ok(&open), opened.replace("Opened", "Already open:"));
    assert!(shown.contains(github.pulls()[0].body.as_ref().unwrap()));

    drop(github);
    let output = unskip.run(&open);
    assert!(output.code == 3 && output.stderr.contains("next: Check the network"), "{output:?}");
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_partial_enable_changes_one_line_and_removes_one() {
    let repo = Repo::clone_of(&corpus().join("catalogs/hip-tests.bundle"));
    let test = "Unit_hipMemAdvise_No_Flag_Interference";
    Unskip::in_dir(repo.path()).ok(&[
        "--offline",
        "enable",
        test,
        "--target",
        "amd_linux",
        "--write",
    ]);
    let changed = "1\t2\tprojects/hip-tests/catch/config/configs/unit/memory.yaml";
    assert_eq!(repo.git(&["diff", "--numstat"]), changed);
}

#[test]
fn tests_that_follow_the_targets_are_asked_for_first() {
    let repo = checkout(CASES);
    let unskip = Unskip::in_dir(repo.path());
    unskip.ok(&["enable", "Unit_Copy", "--target", "asan", "amd_windows"]);
    let output = unskip.run(&["enable", "--target", "asan", "Unit_Copy"]);
    assert_eq!(output.code, 2);
    assert!(output.stderr.contains("--target took asan and Unit_Copy as targets"), "{output:?}");
}
