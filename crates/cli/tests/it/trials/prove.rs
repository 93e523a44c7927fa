//! `prove`, for disables that no lab can try.

use serde_json::{Value, json};
use unskip_testkit::github::Job;

use super::{
    prebuilt::{PASSING, uploaded, with_workflow},
    scene::*,
};

#[track_caller]
fn turn(scene: &Scene, options: &str) -> Value {
    let output = scene.run(format!("prove Unit_Mended --json {options}").trim_end());
    let rows: Vec<Value> = serde_json::from_str(&output.stdout).expect(&output.stderr);
    rows[0].clone()
}

fn dispatches(scene: &Scene) -> usize {
    scene.github.count("POST", "/dispatches$")
}

fn trial_states(scene: &Scene) -> Vec<Value> {
    scene.rows("trial list --all").iter().map(|trial| trial["state"].clone()).collect()
}

/// Every job of the dispatched run lands on this one machine.
fn ci_runs(scene: &Scene, case: &str) {
    let run = scene.ci_serves_dispatches(&Job::new("Try", "")).remove(0);
    let artifact = uploaded(scene, case, &run.sha);
    scene.github.with_run(run.id, |run| run.artifacts.push(artifact));
}

#[test]
fn the_workflow_takes_a_test_to_its_pull_request_on_a_single_runner() {
    let scene = with_workflow(QUICK_PROOF);
    assert_eq!(turn(&scene, "--plan")["on"], json!(["ci"]));
    assert_eq!(turn(&scene, "--offline")["result"], "cannot-try");
    assert_eq!(scene.writes(), 0);

    for round in 1..=3 {
        for _ in 0..2 {
            let row = turn(&scene, "--pr");
            assert_eq!(row["result"], "needs-more", "{row:#}");
        }
        assert_eq!((dispatches(&scene), scene.github.pulls().len()), (round, 0));
        ci_runs(&scene, PASSING);
        match round {
            1 => assert_has(text(&turn(&scene, "--pr")["why"]), "More passes on CI can count from"),
            _ => drop(scene.ok("sync")),
        }
        assert_eq!(dispatches(&scene), round);
        scene.wait(61);
    }

    let row = turn(&scene, "--pr");
    assert_eq!(row["result"], "proven", "{row:#}");
    let catalog = scene.catalog_on(&scene.only_pull().pull.unwrap().head);
    assert_eq!(catalog.matches("[amd_linux]").count(), 2, "{catalog}");
    assert!(!catalog.contains("SWDEV-100"), "{catalog}");
    assert_eq!(trial_states(&scene), ["closed"; 3]);
}

#[test]
fn a_failure_ends_the_trials_for_30_days() {
    let scene = with_workflow(QUICK_PROOF);
    for case in [PASSING, "Unit_Copy_Async"] {
        assert_eq!(turn(&scene, "--pr")["result"], "needs-more");
        ci_runs(&scene, case);
        scene.wait(61);
    }
    for days in [2, 29] {
        let row = turn(&scene, "--pr");
        assert_eq!((text(&row["result"]), dispatches(&scene)), ("failed", 2), "{row:#}");
        scene.wait(days * 24 * 60);
    }
    assert_eq!((text(&turn(&scene, "--pr")["result"]), dispatches(&scene)), ("needs-more", 3));
    assert!(scene.github.pulls().is_empty());
}

#[test]
fn a_green_run_that_left_no_evidence_proves_nothing_and_is_repeated_after_a_day() {
    let scene = with_workflow(QUICK_PROOF);
    turn(&scene, "--pr");
    scene.ci_serves_dispatches(&Job::new("Try", ""));
    for _ in 0..2 {
        scene.wait(10 * 60);
        let row = turn(&scene, "--pr");
        assert_eq!((text(&row["result"]), dispatches(&scene)), ("cannot-try", 1), "{row:#}");
        assert_has(text(&row["why"]), "It never ran");
    }
    scene.wait(10 * 60);
    assert_eq!((text(&turn(&scene, "--pr")["result"]), dispatches(&scene)), ("needs-more", 2));
    assert!(scene.github.pulls().is_empty());
}

#[test]
fn a_trial_that_someone_started_is_left_for_them_to_finish() {
    let scene = with_workflow(QUICK_PROOF);
    scene.trial("start Unit_Mended --by prebuilt");
    ci_runs(&scene, PASSING);
    scene.wait(120);
    assert_has(text(&turn(&scene, "")["why"]), "It is in trial 1.");
    assert_eq!((trial_states(&scene), dispatches(&scene)), (vec![json!("concluded")], 1));
}

#[test]
fn a_trial_s_pull_request_is_opened_only_if_asked_and_not_again_after_a_failure() {
    let scene = Scene::new(QUICK_PROOF);
    let row = turn(&scene, "");
    assert_eq!((text(&row["result"]), scene.writes()), ("cannot-try", 0));
    assert_has(text(&row["why"]), "CI can try it");

    assert_eq!(turn(&scene, "--on ci")["result"], "needs-more");
    scene.ci_runs_pull(&[mended(FAIL)]);
    for _ in 0..2 {
        let row = turn(&scene, "--on ci");
        assert_eq!(row["result"], "failed", "{row:#}");
    }
    assert!(scene.only_pull().pull.unwrap().draft);
}
