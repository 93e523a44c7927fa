//! A program's output against the word of whoever ran it.

use unskip_model::Outcome::{self, Crash, Fail, NotRun, Pass, Skip, Xfail};
use unskip_reports::{Output, exit_outcome, limits::EXCERPT_BYTES};

const BEGIN: &str = "[==========] Running 1 test from 1 test suite.\n";
const RUN: &str = "[ RUN      ] A.B\n";
const END: &str = "[==========] 1 test from 1 test suite ran. (0 ms total)\n";

#[track_caller]
fn judge(said: Outcome, lines: &[&str], expected: Outcome) {
    assert_eq!(Output::of(&lines.concat()).judge(said), expected);
    let mut in_pieces = Output::default();
    lines.concat().split_inclusive(' ').for_each(|piece| in_pieces.write(piece));
    assert_eq!(in_pieces.judge(said), expected);
}

#[test]
fn a_clean_exit_is_a_pass_only_if_a_test_ran_to_its_end() {
    judge(Pass, &[BEGIN, RUN, "[       OK ] A.B (0 ms)\n", END], Pass);
    judge(Pass, &[BEGIN, RUN, "[  SKIPPED ] A.B (0 ms)\n", END], Skip);
    judge(Pass, &[BEGIN, RUN, "[  FAILED  ] A.B (0 ms)\n", END], Fail);
    judge(Pass, &[BEGIN, RUN], Crash);
    judge(Pass, &[BEGIN, END, "[  PASSED  ] 1 test."], NotRun);
    judge(Pass, &["Filters: A\n"], Crash);
    judge(Pass, &["Filters: A\n", "No tests ran\n"], NotRun);
    judge(Pass, &["Filters: A\n", "HIP_SKIP_THIS_TEST"], Skip);
    judge(Pass, &["test cases: 1 | 1 failed as expected\n"], Xfail);
    judge(
        Pass,
        &["Filters: A\n", "\x1b[1;32mAll tests passed\x1b[0m (1 assertion in 1 test case)"],
        Pass,
    );
}

#[test]
fn a_pass_stands_against_output_that_only_looks_bad_or_is_incomplete() {
    judge(Pass, &["[  FAILED  ] Other.Test (0 ms)\n"], Pass);
    judge(Pass, &[END, "[  PASSED  ] 1 test.\n"], Pass);
    judge(Pass, &["Filters: A\rAll tests passed (1 assertion in 1 test case)\r"], Pass);
    judge(Pass, &[BEGIN, RUN, "[This part of the test output was removed since it exceeds"], Pass);
}

#[test]
fn a_skip_does_not_hide_a_failure() {
    judge(Skip, &["HIP_SKIP_THIS_TEST\n", "a.cc:3: FAILED:\n"], Fail);
    judge(Skip, &[BEGIN, RUN], Skip);
}

#[test]
fn a_failure_is_excused_only_if_nothing_ran_and_nothing_else_went_wrong() {
    let loader = "./t: error while loading shared libraries: libx.so: cannot open\n";
    judge(Fail, &[loader], NotRun);
    judge(Fail, &["starting the helper\n", loader], Fail);
    judge(Fail, &["test cases: 1 | 1 skipped\n"], Skip);
    judge(Fail, &["test cases: 1 | 1 skipped\n", "ERROR: LeakSanitizer: detected leaks"], Fail);
    judge(
        Fail,
        &["a.cc:3: Failure\n", "[  FAILED  ] A.B (0 ms)\n", END, "[  PASSED  ] 0 tests."],
        Fail,
    );
}

#[test]
fn exit_codes_tell_signals_and_missing_libraries() {
    let codes = [0, 1, 42, 139, -11, 0xc000_0005, 0xc000_0135, -1_073_741_515];
    assert_eq!(codes.map(exit_outcome), [Pass, Fail, Fail, Crash, Crash, Crash, NotRun, NotRun]);
}

#[test]
fn an_excerpt_keeps_the_first_failure_and_the_end() {
    let chatter = "copying a block of memory\n".repeat(500);
    let output = format!("{chatter}a.cc:3: FAILED:\n  CHECK( same )\n{chatter}last words");
    let failure = Output::of(&output).failure("Failed");
    assert!(failure.excerpt.len() <= EXCERPT_BYTES);
    assert!(
        failure.excerpt.starts_with("a.cc:3: FAILED:") && failure.excerpt.ends_with("last words")
    );
    assert_eq!(failure.signature, "CHECK( same )");
}
