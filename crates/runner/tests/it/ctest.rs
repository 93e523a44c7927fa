use unskip_model::Outcome::*;
use unskip_runner::{Error, Source, Stop};

use crate::support::Lab;

#[test]
fn a_disabled_test_runs_and_its_name_is_no_pattern() {
    Lab::with_ctest().expect(&[("Unit_Hidden", Pass), ("Grid (4, 16)", Pass), ("Copy.Huge", Pass)]);
}

#[test]
fn a_command_with_a_reporter_of_its_own_is_still_judged_by_a_report() {
    Lab::with_ctest().expect(&[("OwnReporter", Pass), ("Unit_Copy_Async", Fail)]);
}

#[test]
fn a_test_gets_its_own_folder_and_variables() {
    let lab = Lab::with_ctest().set("GONE", "inherited").set("KEPT", "inherited");
    lab.expect(&[("Environment", Pass)]);
    let seen = ["LEVEL", "LIST", "KEPT", "NEW"].map(|name| lab.variable_seen(name).unwrap());
    assert_eq!(seen, ["a=b $HOME", "/first:/middle:/last", "own", "wx;y"]);
    assert_eq!(lab.variable_seen("GONE"), None);
    assert!(lab.variable_seen("(dir)").unwrap().ends_with("/own folder"));
}

#[test]
fn a_command_that_exits_with_zero_and_runs_nothing_is_no_pass() {
    let empty =
        ["Empty_Comma", "Empty_Section", "Empty_Filter", "Empty_Launched", "Empty_Scripted"];
    Lab::with_ctest().expect(&empty.map(|name| (name, NotRun)));
    Lab::with_ctest().expect(&[("ExitZero_Scripted", Unfinished)]);
}

#[test]
fn a_flag_that_googletest_does_not_know_gives_no_pass() {
    for test in ["UnknownFlag", "UnknownFlag_Scripted"] {
        let outcome = Lab::with_ctest().outcomes(test)[0];
        assert!(outcome != Pass && !outcome.is_failure(), "{test}: {outcome}");
    }
}

#[test]
fn a_failure_that_ctest_would_call_a_skip_is_a_failure() {
    Lab::with_ctest().expect(&[("Unit_FourFailures", Fail), ("Unit_FailThenMarker", Fail)]);
}

#[test]
fn lit_s_own_retries_skips_and_expected_failures_are_no_passes() {
    Lab::with_ctest().expect(&[
        ("Lit_Pass", Pass),
        ("Lit_Retried", Fail),
        ("Lit_Unsupported", Skip),
        ("Lit_Xfail", Xfail),
    ]);
}

#[test]
fn a_regular_expression_stands_for_the_whole_names_that_it_matches() {
    Lab::with_ctest()
        .expect_of(&["Plain_(Pass|Required)"], &[("Plain_Pass", Pass), ("Plain_Required", Pass)]);
}

#[test]
fn a_program_with_no_framework_is_judged_as_ctest_would() {
    Lab::with_ctest().expect(&[
        ("Plain_Pass", Pass),
        ("Plain_Fail", Fail),
        ("Plain_Leak", Fail),
        ("Plain_Marker", Skip),
        ("Plain_SkipCode", Skip),
        ("Plain_WillFail", Pass),
        ("Plain_WillFailButPasses", Fail),
        ("Plain_Required", Pass),
        ("Plain_RequiredAbsent", Fail),
        ("Plain_Forbidden", Fail),
    ]);
}

#[test]
fn a_test_s_own_timeout_holds() {
    Lab::with_ctest().expect(&[("Unit_Hang", Timeout)]);
}

#[test]
fn fixtures_run_around_the_tests_and_are_no_attempts() {
    let lab = Lab::with_ctest().asking(|it| it.repeat = 2);
    lab.expect_of(&["NeedsFixture"], &[("NeedsFixture", Pass); 2]);
    assert!(lab.dir.path().join("cleaned").exists());
}

#[test]
fn a_failed_fixture_or_a_missing_executable_is_infrastructure() {
    for test in ["NeedsBadFixture", "Missing"] {
        let trial = Lab::with_ctest().asking(|it| it.repeat = 3).run(&[test]);
        assert_eq!(trial.attempts.iter().map(|it| it.outcome).collect::<Vec<_>>(), [NotRun]);
        assert!(matches!(trial.stop, Some(Stop::Infrastructure { .. })));
    }
}

#[test]
fn another_folder_is_refused() {
    let lab =
        Lab::new(Source::Ctest { dir: env!("CARGO_MANIFEST_DIR").into(), configuration: None });
    assert!(matches!(lab.try_run(&["Any"]), Err(Error::NotCtest(_))));
}
