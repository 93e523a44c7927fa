use std::fs;

use unskip_engine::{
    Task,
    actions::decide::{self, Overruling},
    sources::summaries,
    views::results::{self, Cause, TestFilter},
};
use unskip_model::{Attempt, Code, Job, Outcome, State};

use super::ci::{Ci, fail, job, pass, suite};

#[test]
fn a_regression_is_placed_by_git_even_when_jobs_ran_in_another_order() {
    let ci = Ci::new();
    let mut commits: Vec<String> = (0..3).map(|number| ci.commit(number)).collect();
    ci.history("Earlier", ".", |job, _| job.commit = Some(commits[0].as_str().into()));
    summaries::settle(&ci.project, &Task::silent()).unwrap();
    commits.extend((3..5).map(|number| ci.commit(number)));
    ci.history("A", "FFF..", |job, hour| job.commit = Some(commits[4 - hour].as_str().into()));

    let row = ci.row("A");
    assert_eq!(row.state, State::Regressed);
    assert!(
        row.why.contains(&format!("{}..{}", &commits[1][..8], &commits[2][..8])),
        "{}",
        row.why
    );
}

#[test]
fn only_the_branchs_own_passes_make_a_test_healthy() {
    let ci = Ci::new();
    let passes = ".".repeat(10);
    ci.history("Branch", &passes, |_, _| {});
    ci.history("Pull", &passes, |job, _| (job.pull_request, job.code) = (Some(1), Code::Other));
    ci.history("Release", &passes, |job, _| job.branch = "release".into());
    ci.history("WrongHost", &passes, |job, _| job.disqualified = Some("an NVIDIA GPU".into()));
    (0..10).for_each(|hour| ci.record(&job(hour), &[Attempt::new("Skipped", Outcome::Skip)]));

    let rows: Vec<_> =
        ci.tests().iter().map(|it| format!("{} {} {}", it.test, it.state, it.runs)).collect();
    assert_eq!(rows, ["Skipped always-skipped 0", "Pull unknown 0", "Branch healthy 10"]);
}

#[test]
fn a_target_is_as_bad_as_its_worst_lane() {
    let ci = Ci::new();
    for (family, pattern) in [("gfx94X", ".........."), ("gfx950", "F..F..F...")] {
        ci.history("A", pattern, |job, _| job.lane.as_mut().unwrap().family = Some(family.into()));
    }
    let in_state = |state| {
        let filter = TestFilter { states: vec![state], ..TestFilter::default() };
        let rows = results::tests(&ci.project, &filter).unwrap();
        rows.iter().map(|row| row.lane.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(in_state(State::Flaky), ["amd_linux gfx950"]);
    assert!(in_state(State::Healthy).is_empty());
}

#[test]
fn a_lane_that_has_dropped_a_test_does_not_speak_for_its_target() {
    let ci = Ci::new();
    let on = |family: &'static str| {
        move |job: &mut Job, _| job.lane.as_mut().unwrap().family = Some(family.into())
    };
    ci.history("A", "....FFF", on("gfx94X"));
    ci.history("A", &".".repeat(10), on("gfx950"));
    assert_eq!(ci.row("A").state, State::Regressed);
    ci.history("B", &".".repeat(30), on("gfx94X"));
    assert_eq!(ci.row("A").state, State::Healthy);
}

#[test]
fn a_cancelled_or_expected_result_is_no_failure_to_start() {
    let ci = Ci::new();
    let attempts = [
        Attempt::new("CutOff", Outcome::NotRun),
        Attempt { outcome: Outcome::Xfail, ..fail("Expected", "1 != 2") },
        Attempt { disabled: true, ..Attempt::new("Off", Outcome::Skip) },
        Attempt { outcome: Outcome::NotRun, ..fail("Missing", "Unable to find executable") },
    ];
    ci.record(&job(0), &attempts);
    let rows: Vec<_> = ci.tests().iter().map(|it| format!("{} {}", it.test, it.state)).collect();
    assert_eq!(rows, ["Missing cannot-start", "CutOff unknown", "Expected unknown"]);
    assert_eq!(ci.row("Missing").cause.unwrap(), "\"Unable to find executable\"");
}

#[test]
fn the_worst_tests_are_the_start_of_the_whole_list() {
    let ci = Ci::new();
    for (test, pattern) in [
        ("A", ".........."),
        ("B", "F..F..F..."),
        ("C", ".......FFF"),
        ("D", "F.F..F..F."),
        ("E", "."),
        ("F", &".".repeat(40)),
    ] {
        ci.history(test, pattern, |_, _| {});
    }
    let all = ci.tests();
    for limit in 0..=all.len() {
        let worst = results::worst_tests(&ci.project, &TestFilter::default(), limit).unwrap();
        assert_eq!(worst, all[..limit]);
    }
}

#[test]
fn the_presets_signatures_excuse_whole_suites_job_after_job() {
    for (output, excused) in [
        ("Exit code 0xC0000135", true),
        ("no ROCm-capable device is detected", true),
        ("Memory access fault by GPU node-2", false),
        ("invalid device function", false),
    ] {
        let ci = Ci::new();
        (0..3).for_each(|hour| ci.record(&job(hour), &suite(30, output)));
        assert_eq!(
            ci.row("T00").state,
            if excused { State::CannotStart } else { State::Broken },
            "{output}"
        );
    }
}

#[test]
fn the_test_that_hung_is_blamed_and_its_followers_are_not_until_overruled() {
    let ci = Ci::new();
    ci.record(&job(0), &[pass("Follower"), pass("Hangs")]);
    let hang = fail("Hangs", "HW Exception by GPU node-2 (Agent handle: 0x55) reason :GPU Hang");
    ci.record(&job(1), &[hang, Attempt::new("Follower", Outcome::Timeout)]);
    assert_eq!((ci.row("Hangs").failures, ci.row("Follower").failures), (1, 0));
    let [shown] = &results::set_aside(&ci.project, 10).unwrap()[..] else { panic!() };
    assert_eq!(
        (shown.cause, shown.why.as_str()),
        (Cause::Cascade, "Hangs hung earlier in the job")
    );

    let rule = |test: &str, set_aside| {
        let (job, tests) = (job(1).key, vec![test.into()]);
        decide::overrule(&ci.project, &Overruling { job, tests, set_aside, reason: String::new() })
    };
    assert_eq!((rule("Follower", false), rule("Hangs", true)), (Ok(1), Ok(1)));
    assert_eq!((ci.row("Hangs").failures, ci.row("Follower").failures), (0, 1));
    assert_eq!(rule("Other", true).unwrap_err().message, "Other did not fail in that job");
}

#[test]
fn states_follow_the_settings() {
    let ci = Ci::new();
    ci.history("A", "..F..F..", |_, _| {});
    assert_eq!(ci.row("A").state, State::Suspect);
    let state_with = |yaml: &str| {
        fs::write(ci.setup.home.path().join("unskip.yaml"), yaml).unwrap();
        let rows = results::tests(&ci.setup.open(ci.repo.path()), &TestFilter::default());
        rows.map(|rows| rows[0].state)
    };
    assert_eq!(state_with("rules: {states: {flaky_blips: 2}}"), Ok(State::Flaky));
    assert_eq!(state_with("results: {infrastructure: [{pattern: '1 != 2'}]}"), Ok(State::Unknown));
    let problem = state_with("results: {infrastructure: [{pattern: '('}]}").unwrap_err();
    assert!(problem.message.contains("infrastructure pattern `(`"), "{problem}");
}

#[test]
fn a_release_branch_s_jobs_are_in_the_order_of_its_own_commits() {
    let ci = Ci::new();
    ci.repo.git(&["checkout", "-b", "release"]);
    let commits: Vec<_> = (0..12).map(|number| ci.commit(number)).collect();
    ci.history("T", "FFF.........", |job, hour| {
        (job.branch, job.commit) = ("release".into(), Some(commits[11 - hour].as_str().into()));
    });
    let (_, rows) =
        results::states_on(&ci.project, &"release".into(), &[State::Regressed]).unwrap();
    assert_eq!(rows.len(), 1);
}

#[test]
fn a_device_error_that_a_test_hoped_for_or_brought_about_is_not_set_aside() {
    let ci = Ci::new();
    let attempts = [
        fail("Hoped", "REQUIRE( got == hipErrorNoDevice )"),
        fail("Caused", "1 != 2\nFAILED:\n  Error: hipErrorNoDevice"),
        fail("Met", "Error: hipErrorNoDevice"),
    ];
    ci.record(&job(0), &attempts);
    assert_eq!(["Hoped", "Caused", "Met"].map(|test| ci.row(test).set_aside), [0, 0, 1]);
}
