use crate::support::{check, read, rows};

#[test]
fn every_status_and_every_try_is_read() {
    let log = "\
-- Testing: 8 tests, 2 workers --
PASS: Rt :: a (1 of 2).test (1 of 8)
FLAKYPASS: Rt :: dir/race.test (2 of 8, 2 of 3 attempts)
FAIL: Rt :: null.test (3 of 8)
******************** TEST 'Rt :: null.test' FAILED ********************
Exit Code: -11

PASS: Rt :: ghost.test (4 of 8)
********************
XFAIL: Rt :: known.test (4 of 8)
XPASS: Rt :: mended.test (5 of 8)
UNSUPPORTED: Rt :: peer.test (6 of 8)
UNRESOLVED: Rt :: empty.test (7 of 8)
TIMEOUT: Rt :: hang.test (8 of 8)
********************
Failed Tests (1):
  Rt :: null.test

Testing Time: 1.50s
";
    let report = check(
        log,
        &[
            "a (1 of 2).test pass",
            "dir/race.test fail",
            "dir/race.test pass",
            "null.test crash",
            "known.test xfail",
            "mended.test xpass",
            "peer.test skip",
            "empty.test not_run",
            "hang.test timeout",
        ],
    );
    assert!(report.complete);
}

#[test]
fn the_output_of_a_pass_can_show_a_skip() {
    let log =
        "PASS: Rt :: a.test (1 of 1)\nExit Code: 0\n# | HIP_SKIP_THIS_TEST\n********************\n";
    assert_eq!(rows(&read(log)), ["a.test skip"]);
}
