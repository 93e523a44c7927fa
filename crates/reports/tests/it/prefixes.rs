//! What CI systems, clocks and launchers put before each line.

use crate::support::{read, rows};

const CTEST: &str = "\
Test project /b
    Start 1: Copy
1/3 Test #1: Copy ....***Failed    0.01 sec
[ RUN      ] Inner.Case
[       OK ] Inner.Case (0 ms)

    Start 2: Fill
2: Skipping test: one device
2/3 Test #2: Fill ....   Passed    0.01 sec
    Start 3: Sum
3/3 Test #3: Sum .....   Passed    0.01 sec

67% tests passed, 1 tests failed out of 3
";
const GTEST: &str = "\
[==========] Running 1 test from 1 test suite.
[ RUN      ] Pool.Grow
[       OK ] Pool.Grow (0 ms)
[==========] 1 test from 1 test suite ran. (0 ms total)
Segmentation fault (core dumped)
";
const LIT: &str =
    "-- Testing: 1 tests, 1 workers --\nPASS: Rt :: a.test (1 of 1)\nTesting Time: 0.1s\n";
const PYTEST: &str = "\
=== test session starts ===
t.py::test_a PASSED [100%]
=== 1 passed in 0.01s ===
";

/// Each `@` stands for a number that changes from line to line.
fn prefixed(prefix: &str, log: &str) -> String {
    let line = |(number, line)| format!("{}{line}\n", prefix.replace('@', &format!("{number:02}")));
    log.lines().enumerate().map(line).collect()
}

#[test]
fn no_prefix_changes_a_result() {
    for prefix in [
        "09:38:@ ",
        "[09:38:@] ",
        "[9:38:@ PM] ",
        "09:38:@.123456\t",
        "[2026-05-04T03:02:@.137Z] ",
        "2026-05-04T03:02:@+02:00 ",
        "2026-05-04 03:02:@,123 - INFO - ",
        "2026/05/04 03:02:@ ",
        "05/04/2026 3:02:@ AM: ",
        "May  4 03:02:@ ",
        "May 04 03:02:@ lab-4 nightly[812]: ",
        "[Mon May  4 03:02:@ UTC 2026] ",
        "Mon May  4 03:02:@ UTC 2026: ",
        "03:02:@|",
        "+1@ms ",
        "[1m@.5s] ",
        "17778637@.250 ",
        "[  1@.000231] ",
        "2026-05-04T03:02:@.000000Z 01O ",
        "2026-05-04T03:02:@.000000000Z stdout F ",
        "2026-05-04T03:02:01.0000000Z 03:02:@ ",
        "[03:02:@]i:\t [Step 2/3] ",
        "\x1b_bk;t=17778637@000\x07",
        "build\t04-May-2026 03:02:@\t",
        "#14 3@.52 ",
        "tests-1  | ",
        "[2026-05-04T03:02:@.137Z] [gfx942] ",
        "[1,0]<stdout>:",
        "0: ",
        "    @\t",
        "2>  ",
    ] {
        for log in [CTEST, GTEST, LIT, PYTEST] {
            let report = read(prefixed(prefix, log));
            assert_eq!(report.attempts, read(log).attempts, "{prefix:?}");
            assert!(report.complete && !report.attempts.is_empty(), "{prefix:?}");
        }
    }
}

#[test]
fn stages_that_write_into_one_log_are_read_apart() {
    let other = CTEST.replace("Sum .....   Passed", "Sum .....***Failed");
    let (one, other) = (prefixed("[gfx942] ", CTEST), prefixed("[gfx950] ", &other));
    let log: String = one.lines().zip(other.lines()).map(|(a, b)| format!("{a}\n{b}\n")).collect();
    let mut rows = rows(&read(log));
    rows.sort();
    assert_eq!(rows, ["Copy fail", "Copy fail", "Fill skip", "Fill skip", "Sum fail", "Sum pass"]);
}

#[test]
fn the_shell_reports_a_crash_outside_the_label() {
    let log = prefixed("tests-1 | ", GTEST).replace("tests-1 | Seg", "Seg");
    assert_eq!(rows(&read(log)), ["Pool.Grow crash"]);
}

#[test]
fn the_numbers_of_verbose_ctest_are_no_label() {
    assert!(read(prefixed("7: ", GTEST)).attempts.is_empty());
}

#[test]
fn a_test_that_was_cut_short_says_how_long_it_had_run() {
    let cancelled = "##[error]The operation was canceled.";
    for start in [
        "Test project /b\n@    Start 1: t.a",
        "[ RUN      ] t.a",
        "= test session starts =\n@t.py::a ",
    ] {
        for (from, to, end, expected) in [
            (
                "2026-05-04T23:30:00.5000000Z ",
                "2026-05-05T00:30:01.0000000Z ",
                cancelled,
                Some(3_600_500),
            ),
            ("23:59:58 ", "00:00:03 ", "Sending interrupt signal to process", Some(5000)),
            ("", "", cancelled, None),
        ] {
            let report = read(format!("{from}{}\n{to}{end}\n", start.replace('@', from)));
            assert_eq!(rows(&report), ["t.a unfinished"]);
            assert_eq!(report.attempts[0].duration_ms, expected, "{start}");
        }
    }
}

#[test]
fn a_time_that_a_test_prints_does_not_date_the_job() {
    let log = "[ RUN      ] A.B\n2001-01-01 00:00:00 epoch\n[       OK ] A.B (0 ms)\n";
    assert_eq!(read(log).started_at, None);
    let jenkins = read(prefixed("[2026-05-04T03:02:@.137Z] ", log));
    assert_eq!(jenkins.started_at.unwrap().to_string(), "2026-05-04T03:02:00Z");
}
