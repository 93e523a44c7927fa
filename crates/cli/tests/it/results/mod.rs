mod compare;
mod pushes;
mod verdicts;

use std::fs;

use serde_json::{Value, json};
use unskip_testkit::repo::Repo;

use crate::support::Unskip;

const CATALOG: &str = "catch/config/configs/unit/memory.yaml";

/// Imports a CTest log for each day of November from `first_day`. In a test's pattern, `.` is a
/// pass, `F` a failure and `D` a machine with no device.
fn import(unskip: &Unskip, first_day: usize, tests: &[(&str, &str)]) {
    for run in 0..tests[0].1.len() {
        let mut log = String::new();
        for (number, (test, pattern)) in (1..).zip(tests) {
            let (status, output) = match pattern.as_bytes()[run] {
                b'F' => ("***Failed", "a.cc:1: FAILED:\n  REQUIRE( a == b )\n"),
                b'D' => ("***Failed", "no ROCm-capable device is detected\n"),
                _ => ("   Passed", ""),
            };
            let total = tests.len();
            log += &format!(
                "{number}/{total} Test #{number}: {test} ....{status}    0.10 sec\n{output}"
            );
        }
        let path = unskip.home.path().join("ctest.log");
        fs::write(&path, log).unwrap();
        let day = format!("2026-11-{:02}", first_day + run);
        unskip.ok(&["import", path.to_str().unwrap(), "--target", "amd_linux", "--at", &day]);
    }
}

fn fields(rows: &[Value], names: &[&str]) -> Value {
    rows.iter().map(|row| names.iter().map(|name| row[name].clone()).collect::<Value>()).collect()
}

#[test]
fn a_repository_with_no_catalog_and_no_commit_has_states() {
    let repo = Repo::new();
    let unskip = Unskip::in_dir(repo.path());
    assert!(unskip.run(&["tests"]).stderr.contains("No results yet"));
    import(&unskip, 1, &[("Flakes", "F.F.F."), ("Regresses", "...FFF"), ("Passes", "..D...")]);

    assert_eq!(
        fields(&unskip.rows(&["tests"]), &["test", "target", "state", "runs", "failures"]),
        json!([
            ["Regresses", "amd_linux", "regressed", 6, 3],
            ["Flakes", "amd_linux", "flaky", 6, 3],
            ["Passes", "amd_linux", "unknown", 5, 0],
        ])
    );
    assert_eq!(
        fields(&unskip.rows(&["tests", "--state", "flaky"]), &["test"]),
        json!([["Flakes"]])
    );
    assert_eq!(unskip.run(&["tests", "--state", "wobbly"]).code, 2);
    let groups = unskip.rows(&["failures"]);
    assert_eq!(
        fields(&groups, &["test_count", "failures", "set_aside"]),
        json!([[2, 6, 0], [1, 1, 1]])
    );
    assert!(unskip.ok(&["grid", "Passes"]).contains("amd_linux  ..~...\n"));
    assert_eq!(unskip.run(&["grid", "Absent"]).code, 2);
    assert_eq!(unskip.run(&["compare", "#7"]).code, 2);

    let job = unskip.rows(&["set-aside"])[0]["job"]["key"].as_str().unwrap().to_owned();
    assert_eq!(unskip.ok(&["overrule", &job, "Passes", "--count"]), "Counted 1 failure.\n");
    assert_eq!(unskip.rows(&["tests", "--text", "passes"])[0]["state"], "suspect");
}

#[test]
fn the_offered_disable_applies_and_a_test_that_runs_on_is_flagged() {
    let repo = Repo::new();
    repo.write(CATALOG, "memory:\n  Unit_A:\n    level: 2\n").commit("2026-10-01", "Start");
    let unskip = Unskip::in_dir(repo.path());
    import(&unskip, 1, &[("Unit_A - int", "FFF")]);
    let offer = || unskip.rows(&["grid", "Unit_A"])[0]["offer"].take();
    let marks = || fields(&unskip.rows(&["tests"]), &["disabled", "still_running"]);
    assert_eq!(marks(), json!([[false, false]]));

    let reason = offer()["reason"].as_str().unwrap().to_owned();
    unskip.ok(&[
        "disable",
        "--target",
        "amd_linux",
        "--reason",
        &reason,
        "--write",
        "--",
        "Unit_A",
    ]);
    assert!(repo.read(CATALOG).contains("Failed all of its last 3 jobs"), "{}", repo.read(CATALOG));
    repo.commit("2026-11-10", "Disable it");
    assert_eq!((marks(), offer()), (json!([[true, false]]), Value::Null));

    import(&unskip, 11, &[("Unit_A - int", "F")]);
    assert_eq!(marks(), json!([[true, true]]));
}
