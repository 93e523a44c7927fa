//! Catch2's console reporter.

use crate::support::{read, rows, signature_of};

fn log(cases: &[(&str, &str)], summary: &str) -> String {
    let [rule, dots, end] = ["-", ".", "="].map(|piece| piece.repeat(79));
    let case = |(name, body): &(&str, &str)| {
        format!("{rule}\n{name}\n{rule}\na.cc:1\n{dots}\n\n{body}\n\n")
    };
    let cases: String = cases.iter().map(case).collect();
    format!(
        "t is a Catch2 v3.8.0 host application.\nRun with -? for options\n\n{cases}{end}\n{summary}\n"
    )
}

const FAILED: &str = "a.cc:2: FAILED:\n  CHECK( same )";
const PASSED: &str = "a.cc:2: PASSED:\n  CHECK( same )";

#[test]
fn each_case_that_failed_or_skipped_has_one_row() {
    let cases = [
        ("Copy a/b\n  small", FAILED),
        ("Copy a/b\n  large", FAILED),
        ("Peer", "a.cc:2: SKIPPED:\nexplicitly with message:\n  one device"),
        ("Old", "a.cc:2: warning:\n  Skipping test: no pools"),
        ("Slow", "a.cc:2: warning:\n  took a while"),
        (
            "Null",
            "a.cc:2: FAILED:\ndue to a fatal error condition:\n  SIGSEGV - Segmentation violation",
        ),
    ];
    let report = read(log(&cases, "test cases: 5 | 2 passed | 2 failed | 1 skipped"));
    assert_eq!(rows(&report), ["Copy a/b fail", "Peer skip", "Old skip", "Null crash"]);
    assert_eq!([0, 1].map(|row| signature_of(&report, row)), ["CHECK( same )", "one device"]);
}

#[test]
fn a_wrapped_name_is_joined() {
    let word = "x".repeat(78);
    for (wrapped, name) in [
        (format!("{word}\nand more"), format!("{word} and more")),
        (format!("{word}-\nyz"), format!("{word}yz")),
        (format!("{} std::\npair", &word[..70]), format!("{} std::pair", &word[..70])),
        (
            format!("Sum: {}\n     of rows\n  section", &word[..73]),
            format!("Sum: {} of rows", &word[..73]),
        ),
    ] {
        let report = read(log(&[(&wrapped, FAILED)], "test cases: 1 | 1 failed"));
        assert_eq!(rows(&report), [format!("{name} fail")]);
    }
}

#[test]
fn a_shown_pass_counts_only_in_a_run_that_ended_well() {
    let passed = |summary: &str| rows(&read(log(&[("Fill", PASSED)], summary)));
    assert_eq!(passed("All tests passed (1 assertion in 1 test case)"), ["Fill pass"]);
    assert_eq!(passed("All tests passed (1 assertion in 1 test case)\nAborted"), ["Fill crash"]);
    assert!(passed("").is_empty());
    assert!(passed("test cases: 1 | 1 failed").is_empty());
    let unsure = [("Fill", &*format!("{PASSED}\nHIP_SKIP_THIS_TEST")), ("Next", PASSED)];
    assert!(
        read(log(&unsure, "All tests passed (2 assertions in 2 test cases)")).attempts.is_empty()
    );
}

#[test]
fn the_summary_tells_expected_failures() {
    let report = read(log(&[("May", FAILED)], "test cases: 1 | 1 failed as expected"));
    assert_eq!(rows(&report), ["May xfail"]);
}
