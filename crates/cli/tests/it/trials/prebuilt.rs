//! The `re-enable-test` workflow, and the evidence that it uploads.

use std::{fs, io::ErrorKind, path::Path, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;
use unskip_testkit::{
    github::{Artifact, Job, Run},
    programs,
};

use super::scene::*;

/// A hidden case of the test program, which passes.
const PASSING: &str = "Unit_Hidden";
const FILE: &str = "re-enable-test.yml";
const PATH: &str = ".github/workflows/re-enable-test.yml";

fn with_workflow(settings: &str) -> Scene {
    let scene = Scene::new(settings);
    scene.ok("trial workflow --write");
    scene.repo.commit("2026-11-01", "Add the workflow");
    scene.repo.push();
    scene.declare(FILE, &["tests", "target", "jobs", "repeat", "artifact_run_id", "trial"]);
    scene
}

fn steps(workflow: &str) -> Vec<Value> {
    let workflow: Value = serde_yaml::from_str(workflow).unwrap();
    let jobs = workflow["jobs"].as_object().unwrap().values();
    jobs.flat_map(|job| job["steps"].as_array().unwrap().clone()).collect()
}

/// Runs one step's script as a runner would, and gives its outputs.
fn run_step(scene: &Scene, name: &str, temp: &Path, variables: &[(&str, &str)]) -> String {
    let step = steps(&scene.repo.read(PATH)).into_iter().find(|step| step["name"] == name).unwrap();
    let fixed = step["env"].as_object().unwrap().iter().map(|(name, value)| {
        let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        (name, if value.contains("${{") { String::new() } else { value })
    });
    let unskip = Path::new(env!("CARGO_BIN_EXE_unskip")).parent().unwrap().display();
    let output = Command::new("bash")
        .args(["-eo", "pipefail", "-c", text(&step["run"])])
        .current_dir(scene.repo.path())
        .env_clear()
        .env("PATH", format!("{unskip}:{}:{}", temp.display(), std::env::var("PATH").unwrap()))
        .envs([
            ("UNSKIP_DATA_DIR", temp),
            ("RUNNER_TEMP", temp),
            ("GITHUB_OUTPUT", &temp.join("out")),
        ])
        .envs([("BRANCH", "main"), ("UNSKIP_NOW", &scene.now())])
        .envs(fixed)
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    fs::read_to_string(temp.join("out")).unwrap_or_default()
}

/// What one job of the workflow uploads, from a real test program.
fn uploaded(scene: &Scene, test: &str, commit: &str) -> Artifact {
    let temp = TempDir::new().unwrap();
    fs::create_dir(temp.path().join("binaries")).unwrap();
    fs::copy(programs::catch2_v2(), temp.path().join("binaries/tests")).unwrap();
    programs::gpu_tool(temp.path(), "rocminfo", &programs::rocminfo(&["gfx942"]));
    let tests = json!(["$(touch injected)", test]).to_string();
    let variables = [
        ("TESTS", &*tests),
        ("TARGET", "amd_linux"),
        ("REPEAT", "2"),
        ("COMMIT", commit),
        ("CTEST_DIR", ""),
    ];
    run_step(scene, "Run the tests", temp.path(), &variables);
    let files: Vec<_> = fs::read_dir(temp.path().join("evidence")).unwrap().collect();
    assert_eq!(files.len(), 1, "{files:?}");
    let file = fs::read_to_string(files[0].as_ref().unwrap().path()).unwrap();
    Artifact::zipped(
        "unskip-evidence-1-0",
        &[("evidence.json", &file.replace(test, "Unit_Mended"))],
    )
}

#[test]
fn the_workflow_passes_actionlint_and_expands_nothing_in_a_script() {
    let scene = with_workflow("");
    let scripts = steps(&scene.repo.read(PATH)).into_iter().map(|step| step["run"].to_string());
    assert!(!scripts.collect::<String>().contains("${{"));

    match Command::new("actionlint").current_dir(scene.repo.path()).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        output => {
            let output = output.unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        }
    }
}

#[test]
fn a_workflow_that_was_changed_by_hand_is_replaced_only_by_force() {
    let scene = with_workflow("");
    scene.ok("trial workflow --write");
    scene.repo.write(PATH, "# ours\n");
    assert_eq!(scene.run("trial workflow --write").code, 1);
    scene.ok("trial workflow --write --force");
    assert_eq!(scene.repo.read(PATH), scene.ok("trial workflow"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_matrix_holds_the_named_tests_or_else_every_disabled_one() {
    let scene = with_workflow("");
    let matrix = |variables: &[(&str, &str)]| {
        let out = run_step(&scene, "Choose the tests", TempDir::new().unwrap().path(), variables);
        serde_json::from_str::<Vec<Value>>(out.strip_prefix("matrix=").unwrap()).unwrap()
    };
    let weekly = matrix(&[]);
    assert_eq!(weekly.iter().map(|it| &it["job"]).collect::<Vec<_>>(), [1, 2, 3]);
    assert_eq!(weekly[0]["tests"].as_array().unwrap().len(), 3);
    let named = matrix(&[("TESTS", "A  $(B)"), ("JOBS", "1")]);
    assert_eq!((named.len(), &named[0]["tests"]), (1, &json!(["A", "$(B)"])));
}

#[cfg(target_os = "linux")]
#[test]
fn a_sync_collects_evidence_once_and_only_of_the_branchs_own_code() {
    let scene = with_workflow("");
    let (head, upload) = (scene.repo.head(), |commit| uploaded(&scene, PASSING, commit));
    let elsewhere = "7".repeat(40);
    for (event, branch, commit) in [
        ("schedule", "main", &head),
        ("schedule", "main", &elsewhere),
        ("pull_request", "main", &head),
        ("workflow_dispatch", "topic", &head),
    ] {
        let run = Run::push(FILE, branch, &head, &scene.now()).on(event).with(Job::new("Try", ""));
        scene.github.add_run(UPSTREAM, Run { artifacts: vec![upload(commit)], ..run });
    }
    scene.ok("sync");
    scene.ok("sync");
    let row = scene.rows("list").into_iter().find(|row| row["test"] == "Unit_Mended").unwrap();
    assert_eq!([&row["proof"]["jobs"], &row["proof"]["passes"]], [1, 2]);
    assert_eq!(scene.github.count("GET", "/zip$"), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_trial_on_prebuilt_binaries_needs_no_branch_until_the_finish() {
    let scene = with_workflow("");
    scene.trial("start Unit_Mended --by prebuilt");
    let run = scene.ci_serves_dispatches(&Job::new("Try", "")).remove(0);
    assert_eq!([&run.inputs["tests"], &run.inputs["jobs"]], [r#"["Unit_Mended"]"#, "8"]);
    assert_eq!(run.branch, "main");
    let artifact = uploaded(&scene, PASSING, &run.sha);
    scene.github.with_run(run.id, |run| run.artifacts.push(artifact));

    assert_eq!(verdicts(&scene.trial("advance")), ["Unit_Mended passing"]);
    assert_state(&scene.trial("finish 1"), "in-review", "ready");
    assert_eq!(scene.github.count("POST", "/dispatches$|/pulls$"), 2);
}
