//! `compare` judges the newest push, and clears it only if its jobs ran to their end.

use serde_json::{Value, json};
use unskip_testkit::{
    github::{GitHub, Issue, Job, Pull, Run, TOKEN, TOKEN_VARIABLE},
    repo::Repo,
};

use super::{
    CATALOG, fields,
    verdicts::{FAILED, PASSED, ctest},
};
use crate::support::Unskip;

const REPO: &str = "acme/gpu";
const SETTINGS: &str =
    "lanes: [{ job: ^win, target: amd_windows }, { job: ^test, target: amd_linux }]\n";
const NO_LIBRARY: &str = "./tests: error while loading shared libraries: libamdhip64.so.7\n";

/// A run of the pull request's first or second push, made on a day of November.
fn run(push: usize, day: u32, jobs: impl IntoIterator<Item = Job>) -> Run {
    let run = Run::push("ci.yml", "topic", &push.to_string(), &format!("2026-11-{day}T10:00:00Z"));
    jobs.into_iter().fold(run.on("pull_request"), Run::with)
}

/// The exit code, and each row's test and blame. The base has one run for each item of `base`.
fn compare(base: Vec<Vec<Job>>, runs: impl IntoIterator<Item = Run>) -> (i32, Value) {
    let work = Repo::new();
    let start = work.write(CATALOG, "memory:\n  A:\n    level: 2\n").commit("2026-10-01", "Start");
    let origin = work.publish();
    work.git(&["checkout", "-q", "-b", "topic"]);
    let pushes = ["1", "2"].map(|text| work.write("code.cc", text).commit("2026-11-21", "Change"));
    work.git(&["push", "-q", "origin", "topic"]);
    work.git(&["checkout", "-q", "main"]);

    let github = GitHub::start(REPO, origin.path());
    let pull = Pull { base: "main".into(), ..Pull::default() };
    github.add_issue(REPO, Issue { pull: Some(pull), ..Issue::new(7, "Change") });
    for (minute, jobs) in base.into_iter().enumerate() {
        let run = Run::push("ci.yml", "main", &start, &format!("2026-11-20T10:{minute:02}:00Z"));
        github.add_run(REPO, jobs.into_iter().fold(run, Run::with));
    }
    for run in runs {
        let sha = pushes[run.sha.parse::<usize>().unwrap() - 1].clone();
        github.add_run(REPO, Run { sha, ..run });
    }
    let unskip = Unskip::in_dir(work.path())
        .with_settings(&(github.settings() + SETTINGS))
        .with_variable(TOKEN_VARIABLE, TOKEN);
    unskip.ok(&["sync"]);
    let output = unskip.run(&["compare", "7", "--json"]);
    let rows: Vec<Value> = serde_json::from_str(&output.stdout).expect(&output.stderr);
    (output.code, fields(&rows, &["test", "blame"]))
}

fn ended(conclusion: &str, name: &str, log: &str) -> Job {
    Job { conclusion: Some(conclusion.to_owned()), ..Job::new(name, log) }
}

fn red(name: &str, log: &str) -> Job {
    ended("failure", name, log)
}

fn running(name: &str) -> Job {
    Job { conclusion: None, log: None, ..Job::new(name, "") }
}

fn linux() -> Job {
    Job::new("test", &ctest("A", PASSED, ""))
}

fn windows() -> Job {
    Job::new("win", &ctest("W", PASSED, ""))
}

fn base() -> Vec<Vec<Job>> {
    vec![vec![linux(), windows()]]
}

fn clear() -> (i32, Value) {
    (0, json!([]))
}

fn did_not_run(name: &str) -> (i32, Value) {
    (1, json!([[name, "did-not-run"]]))
}

#[test]
fn a_newer_push_with_no_results_is_not_cleared_by_the_one_before() {
    let second = |job| compare(base(), [run(1, 22, [linux()]), run(2, 23, [job])]);
    assert_eq!(second(linux()), clear());
    assert_eq!(second(red("test", NO_LIBRARY)), did_not_run("A"));
    assert_eq!(second(running("test")), did_not_run("A"));
    assert_eq!(second(running("build")), did_not_run("ci.yml"));
    assert_eq!(second(red("build", "error: no such type")), did_not_run("build"));
    assert_eq!(second(Job::new("build", "Nothing to test")), did_not_run("ci.yml"));
}

#[test]
fn a_late_rerun_of_an_earlier_push_is_not_the_newest() {
    let with = |first: Job, second: Job| {
        let mut rerun = run(1, 22, [first.clone()]);
        rerun.rerun("test", "2026-11-24T10:00:00Z");
        rerun.finish(&first.conclusion.unwrap(), &first.log.unwrap());
        compare(base(), [rerun, run(2, 23, [second])])
    };
    let failed = || red("test", &ctest("A", FAILED, ""));
    assert_eq!(with(linux(), failed()), (1, json!([["A", "new"]])));
    assert_eq!(with(failed(), linux()), clear());
}

#[test]
fn a_job_in_another_workflow_counts_unless_it_is_no_test() {
    let other = |job| {
        let other = Run { workflow: "other.yml".into(), ..run(1, 22, [job]) };
        compare(base(), [run(1, 22, [linux()]), other])
    };
    assert_eq!(other(red("win", NO_LIBRARY)), did_not_run("W"));
    assert_eq!(other(red("win new", NO_LIBRARY)), did_not_run("win new"));
    assert_eq!(other(running("win")), did_not_run("W"));
    assert_eq!(other(Job { log: None, ..windows() }), did_not_run("W"));
    assert_eq!(other(red("lint", "line too long")), clear());
    assert_eq!(other(running("lint")), clear());
}

#[test]
fn a_skipped_lane_is_missing_only_if_a_job_before_it_failed() {
    let build = |conclusion| {
        run(1, 22, [linux(), ended(conclusion, "build", ""), ended("skipped", "win", "")])
    };
    assert_eq!(compare(base(), [build("success")]), clear());
    assert_eq!(compare(base(), [build("failure")]), did_not_run("build"));
    let again = run(1, 23, [Job::new("build", ""), windows()]);
    assert_eq!(compare(base(), [build("failure"), again]), clear());

    let failed = || red("test", &ctest("A", FAILED, ""));
    let summary = Job { started_at: Some("2026-11-22T11:00:00Z".into()), ..red("summary", "") };
    let summed_up = run(1, 22, [failed(), ended("skipped", "win", ""), summary]);
    assert_eq!(compare(vec![vec![failed()]], [summed_up]), (0, json!([["A", "on-base"]])));
}

#[test]
fn a_killed_job_did_not_run_the_rest_but_a_smaller_tier_is_clear() {
    let whole =
        || vec![vec![Job::new("test", &(ctest("A", PASSED, "") + &ctest("B", PASSED, "")))]];
    let killed = |status| {
        let log = format!("Test project /build\n1/2 Test #1: A ....{status}    0.10 sec\nKilled\n");
        [run(1, 22, [red("test", &log)])]
    };
    assert_eq!(compare(whole(), killed(PASSED)), did_not_run("B"));
    assert_eq!(compare(base(), killed(PASSED)), did_not_run("test"));
    // A failure that the base has too does not explain the rest.
    let broken = vec![vec![red("test", &(ctest("A", FAILED, "") + &ctest("B", PASSED, "")))]];
    let rows = json!([["B", "did-not-run"], ["A", "on-base"]]);
    assert_eq!(compare(broken, killed(FAILED)), (1, rows));
    assert_eq!(compare(whole(), [run(1, 22, [linux()])]), clear());
}

#[test]
fn an_unexpected_pass_that_turns_a_job_red_is_a_failure() {
    let lit = |code| {
        format!(
            "-- Testing: 1 tests, 1 workers --\n{code}: LLVM :: t.ll (1 of 1)\n\nTesting Time: 1s\n"
        )
    };
    let blame = |before, job| {
        let (code, rows) = compare(vec![vec![Job::new("test", &lit(before))]], [run(1, 22, [job])]);
        (code, rows[0][1].clone())
    };
    assert_eq!(blame("XFAIL", red("test", &lit("XPASS"))), (1, json!("new")));
    assert_eq!(blame("XPASS", red("test", &lit("XPASS"))), (0, json!("on-base")));
    assert_eq!(blame("XFAIL", Job::new("test", &lit("XFAIL"))), (0, Value::Null));
}

#[test]
fn a_flaky_base_does_not_excuse_failing_every_one_of_many_attempts() {
    let failed = |times| red("test", &ctest("A", FAILED, "").repeat(times));
    let flaky = || (0..12).map(|at| vec![if at % 4 == 1 { failed(1) } else { linux() }]).collect();
    assert_eq!(compare(flaky(), [run(1, 22, [failed(20)])]), (1, json!([["A", "new"]])));
    assert_eq!(compare(flaky(), [run(1, 22, [failed(2)])]), (0, json!([["A", "flaky"]])));
}
