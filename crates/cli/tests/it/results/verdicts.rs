//! Histories that are easy to give a wrong state, each beside an honest control.

use std::{fs, ops::Range, path::Path};

use serde_json::{Value, json};
use unskip_testkit::repo::Repo;

use super::{CATALOG, fields};
use crate::support::Unskip;

pub(super) const PASSED: &str = "   Passed";
pub(super) const FAILED: &str = "***Failed";
pub(super) const MISSING_DLL: &str = "Exit code 0xc0000135***Exception:";

struct Lab {
    repo: Repo,
    unskip: Unskip,
}

impl Lab {
    fn new() -> Self {
        let repo = Repo::new();
        repo.write(CATALOG, "memory:\n  Unit_Copy:\n    level: 2\n").commit("2026-10-01", "Start");
        Self { unskip: Unskip::in_dir(repo.path()), repo }
    }

    /// A job on each of these days of November.
    fn import(&self, days: Range<u32>, file: &str, text: &str) {
        let path = self.unskip.home.path().join(file);
        fs::write(&path, text).unwrap();
        for day in days {
            let (path, day) = (path.to_str().unwrap(), format!("2026-11-{day:02}"));
            self.unskip.ok(&["import", path, "--target", "amd_windows", "--at", &day]);
        }
    }

    fn row(&self) -> Value {
        self.unskip.rows(&["tests", "--text", "Unit_Copy"]).remove(0)
    }

    fn offer(&self) -> Value {
        self.unskip.rows(&["grid", "Unit_Copy"])[0]["offer"].take()
    }
}

pub(super) fn ctest(test: &str, status: &str, output: &str) -> String {
    format!(
        "Test project /build\n    Start 1: {test}\n1/1 Test #1: {test} ......{status}    0.31 sec\n\
         {output}100% tests passed, 0 tests failed out of 1\n"
    )
}

fn copy(status: &str) -> String {
    ctest("Unit_Copy", status, "")
}

#[track_caller]
fn assert_says(row: &Value, state: &str, words: &str) {
    assert_eq!(row["state"], state, "{row}");
    assert!(row["why"].as_str().unwrap().contains(words), "{row}");
}

#[test]
fn a_test_that_cannot_start_is_not_healthy_and_is_not_to_be_disabled() {
    let no_device = ctest("Unit_Copy", FAILED, "no ROCm-capable device is detected\n");
    for (log, cause) in [(copy(MISSING_DLL), "0xc0000135"), (no_device, "no HIP device")] {
        let lab = Lab::new();
        lab.import(1..13, "ctest.log", &copy(PASSED));
        assert_says(&lab.row(), "healthy", "Passed its last 12 jobs");

        lab.import(13..20, "ctest.log", &log);
        assert_says(&lab.row(), "cannot-start", "Could not start in its last 7 jobs");
        assert_says(&lab.row(), "cannot-start", cause);
        assert_eq!(lab.offer(), Value::Null);
        assert_eq!(lab.unskip.rows(&["tests", "--state", "cannot-start"]), [lab.row()]);
        assert!(lab.unskip.rows(&["tests", "--state", "healthy"]).is_empty());
        for format in ["md", "html"] {
            let review = lab.unskip.ok(&["review", "--format", format]);
            assert!(review.contains("cannot-start") && review.contains(cause), "{review}");
        }

        lab.import(20..21, "ctest.log", &copy(PASSED));
        assert_eq!(lab.row()["state"], "healthy");
        assert!(!lab.unskip.ok(&["review"]).contains("not running"));
    }
}

#[test]
fn a_test_that_fails_every_attempt_of_one_job_is_broken() {
    for (failures, passes, state, words) in [
        (20, 0, "broken", "20 of 20 attempts"),
        (5, 15, "flaky", "5 of 20 attempts"),
        (1, 0, "suspect", "1 of 1 job"),
        (0, 20, "unknown", "Passed 1 job (20 attempts)"),
    ] {
        let lab = Lab::new();
        lab.import(
            1..2,
            "ctest.log",
            &(copy(FAILED).repeat(failures) + &copy(PASSED).repeat(passes)),
        );
        let row = lab.row();
        assert_says(&row, state, words);
        assert_eq!(
            fields(&[row], &["runs", "failed_attempts", "attempts"]),
            json!([[1, failures, failures + passes]])
        );
        assert_eq!(
            lab.offer()["reason"].as_str().is_some_and(|it| it.contains(words)),
            failures > 1
        );
    }
}

#[test]
fn an_enabled_test_that_skips_itself_is_listed_with_its_own_words() {
    let report = |inside: &str| {
        format!(r#"<testsuite name="s"><testcase name="Unit_Copy">{inside}</testcase></testsuite>"#)
    };
    let lab = Lab::new();
    lab.import(1..11, "junit.xml", &report(""));
    assert_eq!(lab.row()["state"], "healthy");
    lab.import(11..16, "junit.xml", &report(r#"<skipped message="needs 2 GPUs"/>"#));
    assert_says(&lab.row(), "always-skipped", "needs 2 GPUs");
    assert!(lab.unskip.ok(&["review"]).contains("needs 2 GPUs"));
    assert_eq!(lab.offer(), Value::Null);

    let off = "memory:\n  Unit_Copy:\n    level: 2\n    disabled: [amd_windows]\n";
    lab.repo.write(CATALOG, off).commit("2026-11-20", "Disable it");
    assert!(lab.unskip.rows(&["tests", "--state", "always-skipped"]).is_empty());
    assert_eq!(lab.unskip.rows(&["tests", "--state", "unknown"]), [lab.row()]);
}

#[test]
fn a_test_that_its_lane_goes_on_without_is_listed_apart() {
    let lab = Lab::new();
    let other = ctest("Unit_Other", PASSED, "");
    lab.import(1..4, "ctest.log", &(copy(PASSED) + &other));
    lab.import(4..7, "ctest.log", &(copy(FAILED) + &other));
    lab.import(7..10, "ctest.log", &other);
    let list = || fields(&lab.unskip.rows(&["tests"]), &["test", "state", "stopped"]);
    assert_eq!(list()[0], json!(["Unit_Copy", "regressed", false]));

    lab.import(10..17, "ctest.log", &other);
    assert_eq!(list(), json!([["Unit_Other", "healthy", false], ["Unit_Copy", "unknown", true]]));
    assert_says(&lab.row(), "unknown", "Last seen on 2026-11-06");
    assert_eq!(lab.unskip.rows(&["tests", "--stopped"]), [lab.row()]);
    assert_eq!(lab.offer(), Value::Null);
    let text = lab.unskip.ok(&["tests"]);
    let (running, stopped) = text.split_once("No longer run").unwrap();
    assert!(running.contains("Unit_Other") && stopped.contains("Unit_Copy"), "{text}");
}

#[test]
fn a_test_that_broke_is_fixed_after_14_clean_jobs() {
    let lab = Lab::new();
    lab.import(1..4, "ctest.log", &copy(PASSED));
    lab.import(4..8, "ctest.log", &copy(FAILED));
    assert_eq!(lab.row()["state"], "regressed");
    lab.import(8..21, "ctest.log", &copy(PASSED));
    assert_says(&lab.row(), "suspect", "has passed 13 jobs since");
    lab.import(21..22, "ctest.log", &copy(PASSED));
    assert_says(&lab.row(), "fixed", "has passed 14 jobs since");
}

#[test]
fn one_blip_is_forgiven_after_20_clean_jobs() {
    let lab = Lab::new();
    lab.import(1..2, "ctest.log", &copy(FAILED));
    lab.import(2..21, "ctest.log", &copy(PASSED));
    assert_says(&lab.row(), "suspect", "Failed 1 of 20 jobs");
    lab.import(21..22, "ctest.log", &copy(PASSED));
    assert_says(&lab.row(), "healthy", "has passed 20 jobs since");
}

#[test]
fn a_test_that_says_it_skips_and_exits_with_0_is_always_skipped() {
    for (words, state) in
        [("Skipping test: needs 2 GPUs", "always-skipped"), ("skipped 3 padding rows", "healthy")]
    {
        let lab = Lab::new();
        let verbose = copy(PASSED).replace("1/1 Test", &format!("1: {words}\n1/1 Test"));
        lab.import(1..11, "ctest.log", &verbose);
        assert_says(&lab.row(), state, if state == "healthy" { "10 jobs" } else { words });
    }
}

#[test]
fn states_that_an_earlier_release_stored_are_worked_out_again() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/7");
    let repo = Repo::clone_of(&fixture.join("demo.bundle"));
    let unskip = Unskip::in_dir(repo.path());
    let database = unskip.home.path().join("unskip.db");
    fs::copy(fixture.join("unskip.db"), &database).unwrap();
    let mark_all = "UPDATE summary SET state = 'fixed', runs = 999";
    assert!(rusqlite::Connection::open(&database).unwrap().execute(mark_all, []).unwrap() > 0);

    let rows = unskip.rows(&["--offline", "--db", database.to_str().unwrap(), "tests"]);
    assert!(rows.iter().any(|row| row["state"] == "healthy"));
    assert!(rows.iter().all(|row| row["runs"] != 999));
}
