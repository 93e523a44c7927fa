//! What it takes for ROCm's CI to run a trial's tests, and what its pull request means for others.

use unskip_testkit::github::{Effect, Fault, Job, Run};

use super::scene::*;

#[test]
fn a_draft_gets_the_labels_of_older_and_newer_ci_before_its_last_push() {
    let scene = Scene::new("");
    scene
        .repo
        .write(CATALOG, CASES.replace("[asan, nvidia_linux]", "[amd_wsl, gfx950]"))
        .commit("2026-11-01", "Move");
    scene.repo.push();
    scene.trial("start Unit_Lab");
    let opened = scene.only_pull();
    let labels = [
        "ci:gfx950",
        "ci:run-on-draft",
        "ci:run-wsl",
        "ci:test:gfx950",
        "gfx950",
        "test:hip-tests",
    ];
    assert_eq!(opened.labels, labels);
    let pull = opened.pull.unwrap();
    assert!(pull.draft);
    assert_has(&scene.origin.git(&["log", "-1", "--format=%s", &pull.head]), "labels");
}

#[test]
fn a_draft_that_cannot_be_labelled_is_ended_so_that_ci_runs() {
    let scene = Scene::new("");
    scene.github.inject(Fault::always("POST", "/labels$", Effect::Status(403)));
    assert_has(&scene.run("trial start Unit_Mended").stderr, "no longer a draft");
    let pull = scene.only_pull().pull.unwrap();
    assert!(!pull.draft);
    assert_eq!(scene.origin.git(&["rev-list", "--count", &format!("main..{}", pull.head)]), "2");
}

#[test]
fn a_branch_pattern_that_would_give_every_trial_one_branch_is_refused() {
    let scene = Scene::new("pull_request: { conventions: { hip-tests: { branch: trials } } }\n");
    let output = scene.run("trial start Unit_Mended");
    assert_has(&(output.stderr + &output.stdout), "the branch pattern `trials` lacks {name}");
    assert_ne!(output.code, 0);
    assert!(scene.github.pulls().is_empty());
}

#[test]
fn a_green_run_that_skipped_every_test_job_is_no_conclusion() {
    let scene = Scene::new("");
    scene.trial("start Unit_Mended");
    let pull = scene.only_pull().pull.unwrap();
    let run = Run::push("ci.yml", &pull.head, &pull.head_sha, &scene.now()).on("pull_request");
    let skipped = Job { conclusion: Some("skipped".into()), ..Job::new("Linux::skip", "") };
    scene.github.state().repo(UPSTREAM).runs.push(run.with(skipped));
    assert_state(&scene.trial("advance"), "stuck", "CI ran no test job");
}

#[test]
fn an_open_pull_request_is_the_next_step_in_the_list_and_the_review() {
    let scene = Scene::new("");
    scene.ok("enable Unit_Flaky Unit_Never --target amd_linux --pr");
    let url = format!("{}/{UPSTREAM}/pull/1", scene.github.web_url());
    let row = scene.rows("list").into_iter().find(|row| row["test"] == "Unit_Flaky").unwrap();
    assert_eq!([&row["next_step"], &row["pull_request"]["url"]], ["review-pull-request", &url]);
    assert_has(&scene.ok("show Unit_Flaky"), &format!("Review its pull request: {url}"));
    assert_has(&scene.ok("review"), &url);
    assert_eq!(
        scene.ok("enable Unit_Never --target amd_linux --pr"),
        format!("Already open: {url}\n")
    );
    assert_eq!(scene.github.pulls().len(), 1);
}

#[test]
fn a_sync_leaves_enough_of_the_rate_limit_to_open_a_pull_request() {
    let scene = Scene::new("");
    for _ in 0..60 {
        scene.ci_runs_main(&scene.repo.head(), ctest(&[("Unit_Steady", PASS)]));
    }
    scene.github.state().allowance = unskip_testkit::github::Allowance::of(100);
    assert_has(&scene.ok("sync"), "results reach back to 2026-12-0");
    assert_has(&scene.ok("enable Unit_Flaky --target amd_linux --pr"), "Opened");
}
