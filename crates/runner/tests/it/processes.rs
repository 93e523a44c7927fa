use std::{thread, time::Duration};

use unskip_model::Outcome::*;
use unskip_runner::{Error, Source, Stop};
use unskip_testkit::programs;

use crate::support::Lab;

fn lab() -> Lab {
    Lab::with_binary(programs::catch2_v2())
}

/// SIGKILL takes effect when the process is next scheduled.
#[track_caller]
fn assert_gone(lab: &Lab, children: &[&str]) {
    let any_runs = || children.iter().any(|it| programs::is_running(&lab.dir.path().join(it)));
    for _ in (0..500).take_while(|_| any_runs()) {
        thread::sleep(Duration::from_millis(10));
    }
    assert!(!any_runs());
}

#[test]
fn a_hung_test_leaves_no_process_and_is_not_repeated() {
    for program in programs::catch2() {
        let lab =
            Lab::with_binary(program).asking(|it| (it.repeat, it.timeout_seconds) = (5, Some(1.5)));
        assert_eq!(lab.outcomes("Unit_Hang"), [Timeout]);
        assert_gone(&lab, &["child", "runaway"]);
    }
}

#[test]
fn a_child_that_outlives_a_passing_test_is_ended_and_not_waited_for() {
    let lab = lab();
    lab.expect(&[("Unit_Leak", Pass)]);
    assert_gone(&lab, &["child"]);
}

#[test]
fn cancelling_ends_the_processes_and_keeps_what_was_found() {
    let lab = Lab { cancel_at: Some("hanging"), ..lab().set("HANG_AFTER", "2") };
    let lab = lab.asking(|it| it.repeat = 9);
    let trial = lab.run(&["Unit_Hang", "Unit_Hidden"]);
    assert_eq!(trial.attempts.iter().map(|it| it.outcome).collect::<Vec<_>>(), [Pass, Pass]);
    assert_eq!(trial.stop, Some(Stop::Cancelled));
    assert_eq!(trial.circumstances.left_out[0], "Unit_Hidden");
    assert_gone(&lab, &["child", "runaway"]);
}

#[test]
fn a_flood_of_output_is_cut_short_and_still_searched() {
    let lab = lab();
    lab.expect(&[("Unit_MarkerInFlood", Skip)]);
    let shown = lab.shown.borrow();
    assert!(shown.len() == 201 && shown.iter().all(|line| line.len() <= 500), "{}", shown.len());
}

#[test]
fn no_token_reaches_a_test() {
    let secret = "s3cret-0123456789";
    let names = [
        "GH_TOKEN",
        "GITHUB_TOKEN",
        "GH_ENTERPRISE_TOKEN",
        "JIRA_API_TOKEN",
        "ACTIONS_RUNTIME_TOKEN",
        "AWS_SECRET_ACCESS_KEY",
        "GIT_CONFIG_VALUE_0",
        "TRACKER_LOGIN",
        "SSH_KEY",
        "AZURE_STORAGE_KEY",
        "AZURE_STORAGE_CONNECTION_STRING",
        "DEPLOY_KEY_BASE64",
        "GPG_KEY2",
        "sshKey",
        "MYSQL_PWD",
        "DB_PASS",
        "DOCKER_AUTH_CONFIG",
        "SLACK_WEBHOOK_URL",
        "SSH_AUTH_SOCK",
    ];
    let lab = names.iter().fold(lab(), |lab, name| lab.set(name, &format!("{secret}-{name}")));
    let lab = lab.set("MIRROR", &format!("https://x:{secret}-GH_TOKEN@example.invalid"));
    let lab = lab.set("TOKENIZERS_PARALLELISM", "false");
    let lab =
        lab.set("DATABASE_URL", &format!("postgres://ci:{secret}@db.example.invalid/results"));
    let lab = lab.set("IDENTITY", &format!("-----BEGIN OPENSSH PRIVATE KEY-----\n{secret}"));
    let home = lab.dir.path().display().to_string();
    let lab = lab.set("SSH_KEY_DIR", &home).set("PWD", &home).set("GIT_AUTHOR_NAME", "A");
    lab.expect(&[("Unit_Environment", Pass)]);
    assert!(["PWD", "PATH", "GIT_AUTHOR_NAME"].iter().all(|it| lab.variable_seen(it).is_some()));
    assert!(!lab.note("environment").contains(secret));
    assert_eq!(lab.variable_seen("TOKENIZERS_PARALLELISM").unwrap(), "false");
}

#[test]
fn a_missing_library_stops_the_trial_before_it_starts() {
    let lab = Lab::with_binary(programs::without_its_library()).asking(|it| it.repeat = 9);
    let trial = lab.run(&["Unit_Copy"]);
    assert_eq!(trial.attempts.iter().map(|it| it.outcome).collect::<Vec<_>>(), [NotRun]);
    assert!(matches!(trial.stop, Some(Stop::Infrastructure { why }) if why.contains("libruntime")));
}

#[test]
fn a_program_that_cannot_load_costs_the_others_nothing() {
    let paths = vec![programs::without_its_library(), programs::catch2_v2()];
    for (lab, lost) in
        [(Lab::new(Source::Binaries { paths }), "Lost"), (Lab::with_ctest(), "Unloadable")]
    {
        let trial = lab.asking(|it| it.repeat = 2).run(&[lost, "Unit_Hidden"]);
        let (lost, others): (Vec<_>, Vec<_>) =
            trial.attempts.iter().partition(|it| it.test == lost);
        assert_eq!(others.iter().map(|it| it.outcome).collect::<Vec<_>>(), [Pass, Pass]);
        assert_eq!(lost.iter().map(|it| it.outcome).collect::<Vec<_>>(), [NotRun]);
        assert!(lost[0].failure.as_ref().unwrap().excerpt.contains("libruntime.so"));
        assert!(matches!(trial.stop, Some(Stop::Infrastructure { .. })));
    }
}

#[test]
fn given_variables_reach_the_test_and_the_record_but_cannot_steer_it() {
    let given = |name: &str| lab().asking(|it| it.variables = [(name.into(), "a=b".into())].into());
    for (name, recorded) in [("LEVEL", "a=b"), ("LICENCE_KEY", "[redacted]")] {
        let lab = given(name).set(name, "inherited");
        assert_eq!(lab.run(&["Unit_Environment"]).circumstances.variables[name], recorded);
        assert_eq!(lab.variable_seen(name).unwrap(), "a=b");
    }
    for name in ["GTEST_FILTER", ""] {
        assert!(matches!(given(name).try_run(&["Unit_Copy"]), Err(Error::Limit(_))));
    }
}

#[test]
fn what_is_no_test_program_or_no_number_is_refused() {
    let refusal = |lab: Lab| lab.try_run(&["Unit_Copy"]).unwrap_err();
    assert!(matches!(refusal(Lab::with_binary("/bin/true".into())), Error::UnknownProgram(_)));
    assert!(matches!(refusal(Lab::with_binary("absent".into())), Error::Read { .. }));
    assert!(matches!(refusal(lab().asking(|it| it.repeat = 0)), Error::Limit(_)));
    for seconds in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        let lab = lab().asking(|it| it.timeout_seconds = Some(seconds));
        assert!(matches!(refusal(lab), Error::Limit(_)));
    }
}
