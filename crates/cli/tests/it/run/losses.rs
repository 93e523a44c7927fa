//! A failure is kept, whatever happens to the run that met it.

use std::{fs, process::Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::{
    machine,
    scene::{Scene, TRY},
};
use crate::{faults::run_limited, support::Unskip};

/// The first attempt passes, the second fails, and the third kills its parent, which is Unskip.
const FAIL_AND_KILL: &str = "echo >> $STATE_DIR/n; n=$(wc -l < $STATE_DIR/n); \
                             if test $n = 3; then kill -KILL $PPID; fi; test $n != 2";

fn run_until_killed(unskip: &Unskip, args: &[&str]) {
    let status = unskip.command(args).arg("--repeat=9").stderr(Stdio::null()).status().unwrap();
    assert_eq!(status.code(), None);
}

fn outcomes_in(unskip: &Unskip, file: &str) -> Vec<Value> {
    unskip.rows(&["inspect", file]).into_iter().map(|mut row| row["outcome"].take()).collect()
}

#[test]
fn a_failure_outlives_a_run_that_is_killed() {
    let scene = Scene::ready();
    scene.test_does(FAIL_AND_KILL);
    run_until_killed(
        &scene.unskip,
        &[&TRY[..], &["--commit=HEAD", "--evidence=job.json"]].concat(),
    );
    assert_eq!(scene.queue(), "still-failing");
    assert_eq!(outcomes_in(&scene.unskip, "job.json"), ["fail"]);
}

#[test]
fn a_lab_machine_s_file_has_the_failure_too() {
    let (scene, lab) = (Scene::new(), TempDir::new().unwrap());
    scene.test_does(FAIL_AND_KILL);
    let (unskip, build) = (machine(lab.path()), scene.repo.path().join("build"));
    run_until_killed(&unskip, &[&TRY[..3], &["--ctest-dir", build.to_str().unwrap()]].concat());
    let files: Vec<_> = fs::read_dir(lab.path()).unwrap().map(|it| it.unwrap().path()).collect();
    assert_eq!(files.len(), 1);
    assert_eq!(outcomes_in(&unskip, files[0].to_str().unwrap()), ["fail"]);
}

#[test]
fn a_job_whose_failure_was_stored_while_it_ran_is_stored_whole_and_once() {
    let scene = Scene::new();
    let data = scene.home("data");
    let list = format!("{} --offline list --json", env!("CARGO_BIN_EXE_unskip"));
    scene.test_does(&format!(
        "test -f $STATE_DIR/failed || {{ touch $STATE_DIR/failed; exit 1; }}; \
         UNSKIP_DATA_DIR={} {list} > $STATE_DIR/seen",
        data.display()
    ));
    assert_eq!(scene.try_on(1, &["--commit=HEAD", "--repeat=2"]).code, 1);
    assert!(fs::read_to_string(scene.home("seen")).unwrap().contains("still-failing"));
    let history = scene.unskip.ok(&["--offline", "show", "Unit_Copy"]);
    assert_eq!(
        (history.matches("Tried on").count(), history.contains("1 pass, 1 fail")),
        (1, true)
    );
}

#[test]
fn a_database_that_cannot_be_written_loses_neither_the_failure_nor_the_evidence_file() {
    let scene = Scene::ready();
    scene.test_does("false");
    let args = [&["--offline"], &TRY[..], &["--commit=HEAD", "--evidence=job.json"]].concat();
    // Files may have 40 KiB, which is too little for SQLite's log of the job.
    let output = run_limited(&scene.unskip, "trap '' XFSZ && ulimit -f 80", &args);
    assert!(output.code == 3 && output.stderr.contains("the next command stores it"), "{output:?}");
    assert_eq!(outcomes_in(&scene.unskip, "job.json"), ["fail"]);
    assert_eq!(scene.queue(), "still-failing");
}

#[test]
fn nor_does_one_that_cannot_even_be_opened() {
    let scene = Scene::ready();
    scene.test_does("false");
    let args = [&["--offline"], &TRY[..], &["--commit=HEAD", "--evidence=job.json"]].concat();
    // SQLite needs 32 KiB for the index of its log.
    let output = run_limited(&scene.unskip, "trap '' XFSZ && ulimit -f 16", &args);
    assert!(output.code == 3 && output.stderr.contains("cannot be used"), "{output:?}");
    assert_eq!(outcomes_in(&scene.unskip, "job.json"), ["fail"]);
    assert_eq!(scene.queue(), "still-failing");
}
