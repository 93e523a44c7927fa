use crate::support::{assert_warns, check, read, rows, signature_of};

#[test]
fn every_status_has_its_outcome() {
    let log = "\
Test project /src/build
    Start 1: Copy - pair<int, char>
1/9 Test #1: Copy - pair<int, char> ...   Passed    1.25 sec
    Start 2: Passed 0.5 sec
2/9 Test #2: Passed 0.5 sec ...........***Failed    0.02 sec
wrong value in row 12

    Start 3: Slow
3/9 Test #3: Slow .....................***Timeout 600.01 sec
    Start 4: Trap
4/9 Test #4: Trap .....................Subprocess aborted***Exception:   0.10 sec
    Start 5: Peer
5/9 Test #5: Peer .....................***Skipped   0.00 sec
    Start 6: Off
6/9 Test #6: Off ......................***Not Run (Disabled)   0.00 sec
    Start 7: Gone
Unable to find executable: /src/build/gone
7/9 Test #7: Gone .....................***Not Run   0.00 sec
    Start 8: Dll
8/9 Test #8: Dll ......................Exit code 0xc0000135
***Exception:   0.03 sec
    Start 9: Quiet
9/9 Test #9: Quiet ....................***Failed  Required regular expression not found. Regex=[ok
]  0.04 sec

25% tests passed, 6 tests failed out of 8
";
    let report = check(
        log,
        &[
            "Copy - pair<int, char> pass",
            "Passed 0.5 sec fail",
            "Slow timeout",
            "Trap crash",
            "Peer skip",
            "Off not_run",
            "Gone not_run",
            "Dll not_run",
            "Quiet fail",
        ],
    );
    let durations: Vec<_> = report.attempts.iter().filter_map(|row| row.duration_ms).collect();
    assert_eq!(durations, [1250, 20, 600_010, 100, 0, 0, 30, 40]);
    assert!(report.complete && report.attempts[5].disabled && !report.attempts[6].disabled);
    assert_eq!(signature_of(&report, 1), "wrong value in row <n>");
    assert_eq!(signature_of(&report, 6), "Unable to find executable: <path>");
    assert_eq!(signature_of(&report, 7), "Exit code 0xc0000135");
}

#[test]
fn retries_and_reruns_are_further_attempts() {
    let log = "\
Test project /b
    Start 1: Race
1/1 Test #1: Race ....***Failed    0.01 sec
    Start 1: Race
    Test #1: Race ....***Failed    0.01 sec

0% tests passed, 1 tests failed out of 1
Test project /b
    Start 1: Race
1/1 Test #1: Race ....   Passed    0.01 sec

100% tests passed, 0 tests failed out of 1
";
    let report = check(log, &["Race fail", "Race fail", "Race pass"]);
    assert_eq!(report.attempts.iter().map(|row| row.attempt).collect::<Vec<_>>(), [1, 2, 3]);
}

#[test]
fn a_run_in_a_failed_tests_output_is_output_even_if_it_counts_alike() {
    let log = "\
Test project /outer
    Start 1: Driver
1/2 Test #1: Driver ....***Failed    0.03 sec
Test project /inner
    Start 1: Ghost
1/2 Test #1: Ghost .....   Passed    0.01 sec
    Start 2: Real
2/2 Test #2: Real ......   Passed    0.01 sec

100% tests passed, 0 tests failed out of 2

    Start 2: Real
2/2 Test #2: Real ......***Failed    0.01 sec

0% tests passed, 2 tests failed out of 2
";
    assert!(check(log, &["Driver fail", "Real fail"]).complete);
}

#[test]
fn an_inner_run_that_was_killed_does_not_swallow_the_outer_one() {
    let log = "\
Test project /outer
    Start 1: Driver
    Test #1: Driver ....***Timeout   9.00 sec
Test project /inner
    Start 1: Ghost
1/2 Test #1: Ghost .....   Passed    0.01 sec
    Start 2: Hang

    Start 2: Next
    Test #2: Next ......   Passed    0.01 sec
    Start 2: Next
2/2 Test #2: Next ......   Passed    0.01 sec

50% tests passed, 1 tests failed out of 2
";
    assert!(check(log, &["Driver timeout", "Next pass", "Next pass"]).complete);
}

#[test]
fn parallel_verbose_output_goes_to_its_own_test() {
    let log = "\
Test project /b
    Start 1: Marked
1: Test command: /b/t \"Marked\"
    Start 2: Plain
2: Environment variables:
2:  MARKER=HIP_SKIP_THIS_TEST
2: Test timeout computed to be: 600
1: HIP_SKIP_THIS_TEST
2: 1/2 Test #1: Marked ....   Passed    0.01 sec
1/2 Test #2: Plain .....   Passed    0.01 sec
2/2 Test #1: Marked ....   Passed    0.01 sec
";
    assert_eq!(rows(&read(log)), ["Plain pass", "Marked skip"]);
}

#[test]
fn a_test_that_starts_and_has_no_result_is_unfinished() {
    let log = "Test project /b\n    Start 1: Hang\n1/1 Test #1: Hang ....   Passed    0.";
    let report = check(log, &["Hang unfinished"]);
    assert!(!report.complete);
    assert_warns(&report, "breaks off");
}

#[test]
fn a_log_cut_down_to_its_results_is_still_read() {
    let log = "1/2 Test #4: A ...***Failed  0.01 sec\n2/2 Test #8: B ...   Passed  0.01 sec\n";
    assert_eq!(rows(&read(log)), ["A fail", "B pass"]);
}

#[test]
fn a_run_of_no_tests_says_so() {
    let report = check("Test project /b\nNo tests were found!!!\n", &[]);
    assert!(report.complete);
    assert_warns(&report, "no test results");
}

#[test]
fn a_spoilt_byte_costs_only_the_tests_beside_it() {
    let test = |n: u32| {
        let status = if n % 3 == 2 { "***Failed" } else { "   Passed" };
        format!("    Start {n}: T{n}\nnoise\n{n}/9 Test #{n}: T{n} ....{status}    0.01 sec\n")
    };
    let log = format!("Test project /b\n{}", (1..=9).map(test).collect::<String>());
    for at in 0..log.len() {
        let mut spoilt = log.clone().into_bytes();
        spoilt[at] = 0xff;
        let rows = rows(&read(spoilt));
        let passes = rows.iter().filter(|row| row.ends_with(" pass")).count();
        assert!((4..=6).contains(&passes), "after {:?}: {rows:?}", &log[..at]);
    }
}

#[test]
fn a_verbose_pass_whose_start_is_lost_is_left_out() {
    let log = b"Test project /b\n    St\xffrt 1: Idle\n1: Test command: t\n1: No tests ran\n\
                1/1 Test #1: Idle ....   Passed    0.01 sec\n";
    assert!(read(log).attempts.is_empty());
}

#[test]
fn reruns_side_by_side_keep_their_names_and_may_repeat_the_count() {
    let log = "\
Test project /b
    Start 1: Race (run 1/2)
    Start 2: Sum (run 1/2)
1/2 Test #1: Race ....***Failed    0.01 sec
    Start 1: Race (run 2/2)
1/2 Test #2: Sum .....   Passed    0.01 sec
    Test #1: Race ....   Passed    0.01 sec

100% tests passed, 0 tests failed out of 2
";
    check(log, &["Race fail", "Sum pass", "Race pass"]);
}

#[test]
fn a_memory_check_fails_a_passed_test_that_has_defects() {
    let log = "\
Memory check project /b
    Start 1: Tidy
1/2 MemCheck #1: Tidy ....   Passed    0.01 sec
    Start 2: Leaky
2/2 MemCheck #2: Leaky ...   Passed    0.01 sec

100% tests passed, 0 tests failed out of 2
-- Processing memory checking output:
2/2 MemCheck: #2: Leaky ...   Defects: 3
";
    assert_eq!(rows(&read(log)), ["Tidy pass", "Leaky fail"]);
}

#[test]
fn last_test_log_gives_a_pass_only_where_the_output_shows_one() {
    let rule = "-".repeat(58);
    let test = |name: &str, output: &str, result: &str| {
        format!(
            "1/6 Testing: {name}\n1/6 Test: {name}\nCommand: \"t\"\nOutput:\n{rule}\n{output}\
             <end of output>\nTest time =   0.25 sec\n{rule}\n{result}\n\"{name}\" end time: May 04\n{rule}\n\n"
        )
    };
    let passed = "All tests passed (1 assertion in 1 test case)\n";
    let log = [
        "Start testing: May 04 03:02 UTC\n".to_owned(),
        test("Silent", "", "Test Passed."),
        test("Shown", passed, "Test Passed."),
        test("Liar", &format!("{passed}<end of output>\nTest Passed.\n"), "Test Failed."),
        test("Idle", "", "Test Pass Reason:\nSkip regular expression found in output. Regex=[x]"),
        "Unable to find executable: /b/gone\n".to_owned(),
        test("Gone", "", "Test Passed."),
        "End testing: May 04 03:02 UTC\n".to_owned(),
    ];
    let report = read(log.concat());
    assert_eq!(rows(&report), ["Shown pass", "Liar fail", "Idle skip", "Gone not_run"]);
    assert_eq!((report.complete, report.attempts[0].duration_ms), (true, Some(250)));
    assert_warns(&report, "left out 1 test");
}
