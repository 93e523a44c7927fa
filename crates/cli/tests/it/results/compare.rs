//! A pull request's jobs, synced from the stand-in and compared with those of its base.

use serde_json::{Value, json};
use unskip_testkit::{
    github::{GitHub, Issue, Job, Pull, Run, TOKEN, TOKEN_VARIABLE},
    repo::Repo,
};

use super::{
    CATALOG, fields,
    verdicts::{FAILED, MISSING_DLL, PASSED, ctest},
};
use crate::support::Unskip;

const REPO: &str = "ROCm/rocm-systems";
const JOB: &str = "Linux::release / Test hip-tests (shard #/2) (gfx950)";
/// Parts a log into those of two jobs.
const NEXT_SHARD: &str = "\u{c}";
const NO_LIBRARY: &str = "./memory: error while loading shared libraries: libamdhip64.so.7: \
                          cannot open shared object file: No such file or directory\n";
const NO_DEVICE: &str = "no ROCm-capable device is detected\n";
const SKIPPED: &str = "***Skipped";

/// The exit code and rows of `compare`, after one job of the base and these of the pull request.
fn compare(base_log: &str, pull_logs: &[&str]) -> (i32, Vec<Value>) {
    let work = Repo::new();
    let base = work.write(CATALOG, "memory:\n  A:\n    level: 2\n").commit("2026-10-01", "Start");
    let origin = work.publish();
    work.git(&["checkout", "-q", "-b", "topic"]);
    let head = work.write("code.cc", "int a;\n").commit("2026-11-21", "Change");
    work.git(&["push", "-q", "origin", "topic"]);
    work.git(&["checkout", "-q", "main"]);

    let github = GitHub::start(REPO, origin.path());
    let pull = Pull { base: "main".into(), ..Pull::default() };
    github.add_issue(REPO, Issue { pull: Some(pull), ..Issue::new(7, "Change") });
    let run = Run::push("ci.yml", "main", &base, "2026-11-20T10:00:00Z");
    github.add_run(REPO, with_shards(run, base_log));
    for (day, log) in (22..).zip(pull_logs) {
        let run = Run::push("ci.yml", "topic", &head, &format!("2026-11-{day}T10:00:00Z"));
        github.add_run(REPO, with_shards(run.on("pull_request"), log));
    }
    let unskip = Unskip::in_dir(work.path())
        .with_settings(&(github.settings() + "ci: [{ workflows: [ci.yml] }]\n"))
        .with_variable(TOKEN_VARIABLE, TOKEN);
    unskip.ok(&["sync"]);
    let output = unskip.run(&["compare", "7", "--json"]);
    (output.code, serde_json::from_str(&output.stdout).expect(&output.stderr))
}

fn with_shards(run: Run, logs: &str) -> Run {
    let job = |(shard, log): (u32, _)| Job::new(&JOB.replace('#', &shard.to_string()), log);
    (1..).zip(logs.split(NEXT_SHARD)).map(job).fold(run, Run::with)
}

fn both(status: &str, output: &str) -> String {
    ctest("A", status, output) + &ctest("B", status, output)
}

fn blames((code, rows): (i32, Vec<Value>)) -> (i32, Value) {
    (code, fields(&rows, &["test", "blame"]))
}

#[test]
fn tests_that_did_not_run_are_named_and_fail_the_comparison() {
    let clean = both(PASSED, "");
    assert_eq!(compare(&clean, &[&clean]), (0, Vec::new()));
    for (log, cause) in [
        (both(FAILED, NO_LIBRARY), "libamdhip64.so.7"),
        (both(MISSING_DLL, ""), "0xc0000135"),
        (both(FAILED, NO_DEVICE), "no HIP device"),
        (both("***Not Run", ""), "could not start"),
        (both(SKIPPED, ""), "skipped itself"),
    ] {
        let found = compare(&clean, &[&log]);
        assert!(
            found.1.iter().all(|row| row["why"].as_str().unwrap().contains(cause)),
            "{found:?}"
        );
        assert_eq!(blames(found), (1, json!([["A", "did-not-run"], ["B", "did-not-run"]])));
    }
}

#[test]
fn a_rerun_or_the_base_can_explain_a_test_that_did_not_run() {
    let (clean, unloadable) = (both(PASSED, ""), both(FAILED, NO_LIBRARY));
    assert_eq!(compare(&clean, &[&unloadable, &clean]), (0, Vec::new()));
    assert_eq!(compare(&both(SKIPPED, ""), &[&both(SKIPPED, "")]), (0, Vec::new()));
    assert_eq!(
        blames(compare(&unloadable, &[&unloadable])),
        (0, json!([["A", "on-base"], ["B", "on-base"]]))
    );
}

#[test]
fn a_rerun_on_a_bad_machine_does_not_excuse_a_new_failure() {
    let with_a = |output| ctest("A", FAILED, output) + &ctest("B", PASSED, "");
    let (clean, no_device) = (both(PASSED, ""), with_a(NO_DEVICE));
    assert_eq!(blames(compare(&clean, &[&no_device])), (0, json!([["A", "set-aside"]])));
    assert_eq!(blames(compare(&clean, &[&with_a(""), &no_device])), (1, json!([["A", "new"]])));
}

#[test]
fn a_job_that_names_no_test_did_not_run_those_that_it_runs_on_the_base() {
    let shards = |second: &str| ctest("A", PASSED, "") + NEXT_SHARD + second;
    let (clean, silent) = (shards(&ctest("B", PASSED, "")), shards(NO_LIBRARY));
    assert_eq!(blames(compare(&clean, &[&silent])), (1, json!([["B", "did-not-run"]])));
    assert_eq!(compare(&clean, &[&silent, &clean]), (0, Vec::new()));
    assert_eq!(compare(&silent, &[&silent]), (0, Vec::new()));
}
