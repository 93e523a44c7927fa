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
pub(super) const PASSING: &str = "Unit_Hidden";
const FILE: &str = "re-enable-test.yml";
pub(super) const PATH: &str = ".github/workflows/re-enable-test.yml";

pub(super) fn with_workflow(settings: &str) -> Scene {
    let scene = Scene::new(settings);
    scene.ok("trial workflow --write");
    scene.repo.commit("2026-11-01", "Add the workflow");
    scene.repo.push();
    scene.declare(FILE, &["tests", "target", "jobs", "repeat", "artifact_run_id", "trial"]);
    scene
}

pub(super) fn steps(workflow: &str) -> Vec<Value> {
    let workflow: Value = serde_yaml::from_str(workflow).unwrap();
    let jobs = workflow["jobs"].as_object().unwrap().values();
    jobs.flat_map(|job| job["steps"].as_array().unwrap().clone()).collect()
}

/// Runs one step's script as a runner would, and gives its outputs.
#[track_caller]
pub(super) fn run_step(
    scene: &Scene,
    name: &str,
    temp: &Path,
    variables: &[(&str, &str)],
) -> String {
    let output = try_step(scene, name, temp, variables);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    fs::read_to_string(temp.join("out")).unwrap_or_default()
}

pub(super) fn try_step(
    scene: &Scene,
    name: &str,
    temp: &Path,
    variables: &[(&str, &str)],
) -> std::process::Output {
    let step = steps(&scene.repo.read(PATH)).into_iter().find(|step| step["name"] == name).unwrap();
    let fixed = step["env"].as_object().into_iter().flatten().map(|(name, value)| {
        let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        (name, if value.contains("${{") { String::new() } else { value })
    });
    let unskip = Path::new(env!("CARGO_BIN_EXE_unskip")).parent().unwrap().display();
    Command::new("bash")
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
        .unwrap()
}

/// What one job of the workflow uploads, from a real test program.
pub(super) fn uploaded(scene: &Scene, test: &str, commit: &str) -> Artifact {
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
        ("JOB", "1"),
    ];
    run_step(scene, "Run the tests", temp.path(), &variables);
    let files = fs::read_dir(temp.path().join("evidence")).unwrap();
    let texts = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
    let texts: Vec<_> = texts.map(|text| text.replace(test, "Unit_Mended")).collect();
    // A test that fails alone is not run in suite.
    assert_eq!(texts.len(), if test == PASSING { 2 } else { 1 }, "{texts:?}");
    let members = ["1.json", "2.json"].into_iter().zip(texts.iter().map(String::as_str));
    Artifact::zipped("unskip-evidence-1-0", &Vec::from_iter(members))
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
    assert_eq!(weekly.iter().map(|it| &it["job"]).collect::<Vec<_>>(), [1, 2, 3, 1, 2, 3]);
    assert_eq!([&weekly[3]["target"], &weekly[3]["tests"]], [&json!("asan"), &json!(["Unit_Lab"])]);
    assert_eq!(weekly[0]["tests"].as_array().unwrap().len(), 3);
    let named = matrix(&[("TESTS", "A  $(B)"), ("JOBS", "1"), ("TARGET", "amd_windows")]);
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
    assert_eq!(["jobs", "sittings", "passes"].map(|it| &row["proof"][it]), [2, 1, 3]);
    assert!(!text(&row["proof"]["summary"]).contains("no pass yet in CI's test order"), "{row}");
    assert_eq!(scene.github.count("GET", "/zip$"), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn passes_do_not_count_beside_a_runner_that_left_no_evidence() {
    let scene = with_workflow("");
    let head = scene.repo.head();
    let passes_after = |other_job: &str, more: Option<Artifact>| {
        let failed = Job { conclusion: Some("failure".into()), ..Job::new(other_job, "") };
        let run = Run::push(FILE, "main", &head, &scene.now()).on("schedule");
        let run = run.with(Job::new("Try on amd_linux gfx94X (1)", "")).with(failed);
        let artifacts = [uploaded(&scene, PASSING, &head)].into_iter().chain(more).collect();
        scene.github.add_run(UPSTREAM, Run { artifacts, ..run });
        scene.ok("sync");
        let row = scene.rows("list").into_iter().find(|row| row["test"] == "Unit_Mended").unwrap();
        row["proof"]["passes"].clone()
    };
    let damaged = Artifact::zipped("unskip-evidence-1-1", &[("1.json", "")]);
    assert_eq!(passes_after("Try on amd_linux gfx94X (2)", None), 0);
    assert_eq!(passes_after("Try on asan gfx94X (1)", Some(damaged)), 0);
    assert_eq!(passes_after("Try on asan gfx94X (1)", None), 3);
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
