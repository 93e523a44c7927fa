//! Trials that dispatch the project's workflows, and repeats on another run's binaries.

use serde_json::json;
use unskip_testkit::github::{Effect, Fault, GitHub, Job, LOGIN, Run};

use super::scene::*;

const BUILD: &str = "therock-multi-arch-ci.yml";
const REPEAT: &str = "
trials:
  repeat:
    - workflow: test-only.yml
      inputs: { artifact_run_id: '{run_id}', families: '{family}', runs_on: '{runner}' }
      targets: { amd_linux: {} }
";

fn test_only(log: &str) -> Job {
    Job { name: "test / Test hip-tests (shard 1/4) (gfx94X-dcgpu)".to_owned(), ..shard(1, log) }
}

/// On an Enterprise Server, which answers every dispatch with 204.
fn after_first_run() -> (Scene, u64) {
    let scene = Scene::served_by(GitHub::start_enterprise, &format!("{QUICK_PROOF}{REPEAT}"));
    let settings = scene.unskip.home.path().join("unskip.yaml");
    let both =
        std::fs::read_to_string(&settings).unwrap().replace("[ci.yml]", "[ci.yml, test-only.yml]");
    std::fs::write(settings, both).unwrap();
    scene.declare("test-only.yml", &["artifact_run_id", "families", "runs_on"]);
    scene.trial("start Unit_Mended");
    let run = scene.ci_runs_pull(&[mended(PASS)]);
    (scene, run)
}

fn clean_jobs(scene: &Scene) -> serde_json::Value {
    scene.trial("show 1")["tests"][0]["proof"]["jobs"].clone()
}

#[test]
fn a_dispatch_needs_no_pull_request_until_the_finish() {
    let scene = Scene::served_by(GitHub::start_enterprise, "trials: { budget: 1 }\n");
    let inputs = [
        "linux_amdgpu_families",
        "linux_test_labels",
        "windows_amdgpu_families",
        "windows_test_labels",
    ];
    scene.declare(BUILD, &inputs);
    let start = "trial start Unit_Mended --by dispatch --input linux_amdgpu_families=gfx950";
    scene.kill_after("POST", "/dispatches$", start);
    scene.ok(start);
    assert_eq!(scene.github.count("POST", "/dispatches$|/pulls$"), 1);

    let run = scene.ci_serves_dispatches(&shard(1, &mended(PASS))).remove(0);
    assert_eq!(
        inputs.map(|name| text(&run.inputs[name])),
        ["gfx950", "test:hip-tests", "none", "test:hip-tests"]
    );
    assert!(!scene.catalog_on(&run.branch).contains("SWDEV-100"));
    assert_eq!(verdicts(&scene.trial("advance")), ["Unit_Mended passing"]);

    assert_state(&scene.trial("finish 1"), "in-review", "ready");
    assert!(!scene.only_pull().pull.unwrap().draft);
}

#[test]
fn a_workflow_that_refuses_its_inputs_leaves_the_trial_stuck() {
    let scene = Scene::new("");
    scene.declare(BUILD, &[]);
    assert_has(&scene.run("trial start Unit_Mended --by dispatch").stderr, "Unexpected inputs");
    assert_state(&scene.trial("list"), "stuck", "Unexpected inputs");
}

#[test]
fn repeats_test_the_first_runs_binaries_and_belong_to_the_same_trial() {
    let (scene, built) = after_first_run();
    scene.kill_after("POST", "/dispatches$", "trial advance");
    let run = scene.ci_serves_dispatches(&test_only(&mended(PASS))).remove(0);
    let inputs = json!({ "artifact_run_id": built.to_string(), "families": "gfx94X-dcgpu", "runs_on": "linux-gfx942" });
    assert_eq!(run.inputs, inputs);
    // The sync comes upon the run while the trial cannot learn that it is its own.
    scene.github.inject(Fault::once("GET", "/pulls/1$", Effect::Status(422)));
    scene.run("sync");

    scene.github.inject(Fault::once("POST", "/dispatches$", Effect::LoseReply));
    scene.trial("advance");
    assert_eq!(clean_jobs(&scene), 2);
    scene.ci_serves_dispatches(&test_only(&mended(FAIL)));
    assert_eq!(verdicts(&scene.trial("advance")), ["Unit_Mended failed"]);
    assert_eq!(
        [scene.github.count("POST", "/dispatches$"), scene.github.count("POST", "/rerun$")],
        [2, 0]
    );
}

#[test]
fn a_run_that_may_have_other_binaries_earns_nothing() {
    let (scene, _) = after_first_run();
    scene.kill_after("POST", "/dispatches$", "trial advance");
    let pull = scene.only_pull().pull.unwrap();
    let by_hand = Run::push("test-only.yml", &pull.head, &pull.head_sha, &scene.now())
        .on("workflow_dispatch");
    scene.github.add_run(UPSTREAM, Run { actor: LOGIN.to_owned(), ..by_hand });
    assert_eq!(scene.ci_serves_dispatches(&test_only(&mended(PASS))).len(), 2);

    assert_has(&scene.run("trial advance").stderr, "neither run counts");
    scene.ok("sync");
    assert_eq!(clean_jobs(&scene), 1);
}

#[test]
fn settings_and_inputs_that_would_test_other_binaries_are_refused() {
    let scene = Scene::new(&REPEAT.replace("{run_id}", "123"));
    assert_has(&scene.run("trial start Unit_Mended").stderr, "no input with {run_id}");
    let output = scene.run("trial start Unit_Mended --by dispatch --input baseline_run_id=7");
    assert_has(&output.stderr, "another run's binaries");
    assert_eq!(scene.writes(), 0);
}
