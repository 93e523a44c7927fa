//! Tests that skip themselves, and that their framework calls passed.

use unskip_model::Outcome::{Pass, Skip};
use unskip_reports::{Output, Reader, SkipMarkers};

use crate::support::{read, rows};

/// One passed test that printed `line`, in each format that keeps output.
fn in_every_format(line: &str) -> [String; 7] {
    [
        format!("[ RUN      ] T\n{line}\n[       OK ] T (0 ms)\n"),
        format!(
            "Test project /b\n    Start 1: T\n1: {line}\n1/1 Test #1: T ...   Passed  0.01 sec\n"
        ),
        format!("PASS: Rt :: T (1 of 1)\nExit Code: 0\n# | {line}\n********************\n"),
        format!(
            "<testsuite><testcase name='T'><system-out>{line}</system-out></testcase></testsuite>"
        ),
        format!(
            "<testsuite><testcase name='T' classname='T' status='run'>\
             <system-out>{line}</system-out></testcase></testsuite>"
        ),
        format!(
            "<Catch><TestCase name='T'><Warning>{line}</Warning>\
             <OverallResult success='true'/></TestCase></Catch>"
        ),
        format!(
            "<Site><Test Status='passed'><Name>T</Name>\
             <Measurement><Value>{line}</Value></Measurement></Test></Site>"
        ),
    ]
}

#[test]
fn a_test_that_says_it_is_skipped_is_no_pass() {
    for line in [
        "HIP_SKIP_THIS_TEST",
        "Skipping test: one device",
        "[          ] Skipping Test",
        "Skipped test due to too little memory.",
        "skipped the testcase as there is one GPU",
        "No managed memory here. Hence skipping the testing",
        "The device has no pools, so we are skipping the",
        "Pools are off. Skip this test case.",
        "This test is skipped on Windows",
        "Test skipped: 2 devices needed",
        "Test Peer.Copy was skipped",
        "TEST SKIPPED",
        "[ SKIPPED ] no trap handler",
        "[  SKIPPED ] no trap handler",
        "SKIP: 2 devices needed",
        "warning: skipping since modules are off",
        "Needs two GPUs, skipped!",
        "Images are not supported. Skipping...",
        "Only for gfx90a, Henceskipping the testcase",
        "INFO: Skipping hipMemcpyPeer test",
        "Skipping Unit_hipMemcpyPeer: not supported",
        "Skipping Peer.Copy on this device",
        "warning: skipping remaining checks, no image support",
    ] {
        for file in in_every_format(line) {
            let report = read(&file);
            assert_eq!(rows(&report), ["T skip"], "{file}");
            assert!(report.attempts[0].failure.as_ref().unwrap().excerpt.ends_with(line), "{file}");
        }
    }
}

#[test]
fn a_test_that_skips_something_else_has_run() {
    for line in [
        "compared 9 tiles, skipped 2 empty tiles",
        "Skipping 5 warm-up launches",
        "Skipping the header row",
        "Skipping Notes.TXT",
        "Skipping large test vectors",
        "Skipping rows of this test",
        "skipping test data that is cached",
        "The test skipped 4 blocks",
        "cache is warm, skipping",
        "0 tests skipped",
        "No tests were skipped",
        "Skipped: 0",
        "passed: 4, failed: 0, skipped: 0",
        "not skipping the test",
        "flags: --skip test",
        "skip=false",
        "skip_test is off",
        "Skip list has 4 levels",
    ] {
        for file in in_every_format(line) {
            assert_eq!(rows(&read(&file)), ["T pass"], "{file}");
        }
    }
}

#[test]
fn a_project_adds_markers_of_its_own() {
    let reader = Reader::default().skipping(SkipMarkers::new(&["WAIVED".into(), String::new()]));
    for (line, expected) in [("result: WAIVED", "T skip"), ("result: fine", "T pass")] {
        for file in in_every_format(line) {
            assert_eq!(rows(&reader.read(file.as_bytes()).unwrap()), [expected], "{file}");
        }
    }
}

#[test]
fn a_program_passes_if_some_case_of_it_did_not_skip() {
    let judge = |text: &str| Output::of(text).judge(Pass);
    let idle = "[ RUN      ] A.Idle\nSkipping test\n[       OK ] A.Idle (0 ms)\n";
    assert_eq!(judge(idle), Skip);
    assert_eq!(judge(&format!("{idle}[ RUN      ] A.Busy\n[       OK ] A.Busy (0 ms)\n")), Pass);
    assert_eq!(judge("Skipping test\nAll tests passed (1 assertion in 1 test case)"), Skip);
    assert_eq!(judge("Skipping test\nAll tests passed (9 assertions in 3 test cases)"), Pass);
    assert_eq!(judge("===== 3 skipped in 0.02s ====="), Skip);
    assert_eq!(
        judge("SKIPPED [1] a.py:3: one GPU\n===== 2 passed, 1 skipped in 0.02s ====="),
        Pass
    );
}

#[test]
fn a_global_set_up_that_skips_leaves_nothing_passed() {
    let brief = "main.cc:7: Skipped\nold driver\n[==========] 3 tests from 1 test suite ran. (0 ms total)\n";
    let all = Output::of(&format!("{brief}[  PASSED  ] 3 tests.\n"));
    assert_eq!((all.judge(Pass), all.skip_reason().unwrap().excerpt), (Skip, "old driver".into()));
    let one = Output::of(&format!("{brief}[  PASSED  ] 2 tests.\n[  SKIPPED ] 1 test.\n"));
    assert_eq!(one.judge(Pass), Pass);
}
