use unskip_model::Outcome::*;
use unskip_runner::Stop;
use unskip_testkit::programs;

use crate::support::Lab;

fn lab() -> Lab {
    Lab::with_binary(programs::gtest())
}

#[test]
fn a_disabled_test_runs_by_either_name() {
    lab().expect(&[("Copy.DISABLED_Huge", Pass)]);
    lab().expect_of(&["Copy.Huge"], &[("Copy.DISABLED_Huge", Pass)]);
}

#[test]
fn skips_and_failures_are_told_from_passes() {
    let expected = [
        ("Copy.Basic", Pass),
        ("Copy.BasicAsync", Fail),
        ("Copy.Skip", Skip),
        ("Copy.Marker", Skip),
    ];
    lab().expect(&expected);
}

#[test]
fn a_parameterised_test_or_a_glob_runs_every_instance() {
    for name in ["Sized.Fits", "*Sized.*"] {
        lab().expect_of(&[name], &[("Sizes/Sized.Fits/0", Pass), ("Sizes/Sized.Fits/1", Fail)]);
    }
}

#[test]
fn inherited_sharding_cannot_drop_the_test() {
    let lab = lab().set("GTEST_TOTAL_SHARDS", "2").set("GTEST_SHARD_INDEX", "1");
    lab.set("GTEST_FILTER", "-*").set("GTEST_REPEAT", "0").expect(&[("Copy.Basic", Pass)]);
}

#[test]
fn a_crash_does_not_inherit_the_report_of_the_attempt_before() {
    assert_eq!(lab().asking(|it| it.repeat = 3).outcomes("Die.SecondTime"), [Pass, Crash, Pass]);
}

#[test]
fn exit_zero_is_no_pass_whatever_the_test_printed() {
    lab().expect(&[("Die.ExitZero", Unfinished), ("Die.Impostor", Unfinished)]);
}

#[test]
fn a_failure_after_the_test_has_passed_still_fails_it() {
    lab().expect(&[("BadTearDown.Runs", Fail), ("Die.AfterTheReport", Fail)]);
}

#[test]
fn a_missing_device_is_quoted_from_the_console_and_not_from_the_report_s_markup() {
    let why = "hipErrorNoDevice".to_owned();
    assert_eq!(lab().run(&["Copy.NoDevice"]).stop, Some(Stop::Infrastructure { why }));
}

#[test]
fn a_test_that_only_names_a_missing_device_has_failed_by_itself() {
    lab().expect(&[("Error.Hoped", Fail)]);
    let trial = lab().asking(|it| it.repeat = 3).run(&["Error.Names"]);
    let outcomes: Vec<_> = trial.attempts.iter().map(|attempt| attempt.outcome).collect();
    assert_eq!((outcomes, trial.stop), (vec![Pass, Fail, Pass], None));
}
