//! `pytest -v`. The lines are shaped as pytest 9 prints them.

use crate::support::{assert_warns, check, read, rows, signature_of};

fn session(body: &str, totals: &str) -> String {
    format!(
        "===== test session starts =====\ncollected 9 items\n\n{body}\n===== {totals} in 0.13s =====\n"
    )
}

#[test]
fn results_are_named_as_in_junit_and_explained_by_their_sections() {
    let log = session(
        "\
gpu/test_a.py::Copy::test_ok PASSED                     [ 11%]
gpu/test_a.py::test_p[a] PASSED b/c.d::e] FAILED        [ 22%]
gpu/test_a.py::test_free PASSED                         [ 33%]
gpu/test_a.py::test_free ERROR                          [ 33%]
gpu/test_a.py::test_race RERUN                          [ 44%]
gpu/test_a.py::test_race PASSED [0.0012s]               [ 44%]
gpu/test_a.py::test_mended FAILED                       [ 55%]
gpu/test_a.py::test_peer SKIPPED (needs 2 (two) GPUs)   [ 66%]
gpu/test_a.py::test_known XFAIL (no kernel)             [ 77%]
gpu/test_a.py::test_lib FAILED                          [ 88%]

===== FAILURES =====
_____ test_p[a] PASSED b/c.d::e] _____
    assert left == right
E   AssertionError: sums differ
----- Captured stdout call -----
gpu/test_a.py::test_ghost PASSED [100%]
_____ test_mended _____
[XPASS(strict)] old bug
_____ test_lib _____
E   OSError: libgpu.so: cannot open shared object file: No such file
===== short test summary info =====
ERROR gpu/test_b.py - ImportError
ERROR gpu/test_a.py::test_free - RuntimeError: busy
FAILED gpu/test_a.py::test_mended - [XPASS(strict)] old bug",
        "3 failed, 3 passed, 1 skipped, 1 xfailed, 2 errors, 1 rerun",
    );
    let report = read(log);
    let expected = [
        "a.Copy.test_ok pass",
        "a.test_p[a] PASSED b/c.d::e] fail",
        "a.test_free fail",
        "a.test_race fail",
        "a.test_race pass",
        "a.test_mended xpass",
        "a.test_peer skip",
        "a.test_known xfail",
        "a.test_lib not_run",
        "b fail",
    ];
    assert_eq!(rows(&report), expected.map(|row| format!("gpu.test_{row}")));
    assert_eq!(signature_of(&report, 1), "AssertionError: sums differ");
    assert_eq!(report.attempts[6].failure.as_ref().unwrap().excerpt, "needs 2 (two) GPUs");
}

#[test]
fn without_capture_the_result_follows_the_output() {
    let body = "\
t.py::bar 50%PASSED
t.py::idle Skipping test: no GPU
PASSED
t.py::liar check PASSED
t.py::ghost PASSED
FAILED
t.py::sub SUBFAILED(i=1)
t.py::sub PASSED";
    let report = read(session(body, "2 failed, 3 passed"));
    assert_eq!(rows(&report), ["t.bar pass", "t.idle skip", "t.liar fail", "t.sub fail"]);
}

#[test]
fn workers_report_in_any_order() {
    let body = "\
scheduling tests via LoadScheduling
t.py::a
t.py::b
[gw1] [ 33%] PASSED t.py::b
t.py::c
[gw0] [ 66%] FAILED t.py::a
[gw1] [100%] PASSED t.py::c
[gw1] [100%] ERROR t.py::c";
    let report = read(session(body, "1 failed, 2 passed, 1 error"));
    assert_eq!(rows(&report), ["t.b pass", "t.a fail", "t.c fail"]);
}

#[test]
fn the_session_after_a_crash_is_read_too() {
    let died =
        "= test session starts =\nt.py::a PASSED [ 50%]\nt.py::b Fatal Python error: Aborted\n";
    let log = died.to_owned() + &session("u.py::c PASSED [100%]", "1 passed");
    assert!(!check(&log, &["t.a pass", "t.b crash", "u.c pass"]).complete);
}

#[test]
fn more_passes_than_the_summary_counts_are_not_believed() {
    let report = read(session("t.py::a PASSED\nt.py::ghost PASSED", "1 passed"));
    assert!(report.attempts.is_empty());
    assert_warns(&report, "fewer passes");
}

#[test]
fn a_test_that_runs_ctest_does_not_hide_its_results() {
    let body = "t.py::all \nTest project /b\n    Start 1: Copy\n1/1 Test #1: Copy ...   Passed  0.01 sec\n\
                100% tests passed, 0 tests failed out of 1\nPASSED";
    assert_eq!(rows(&read(session(body, "1 passed"))), ["Copy pass", "t.all pass"]);
}
