//! What `unskip run` gives a test, and what it does with the test's output.

use std::{fs, process::Stdio};

use serde_json::Value;

use super::{
    Scene, assert_lacks, in_home, on_disk,
    secrets::{BODY, LAB_KEY, PASSWORD, SECRETS},
};

const RUN: [&str; 5] = ["--offline", "run", "Unit_Fill", "--target=amd_linux", "--ctest-dir=build"];

fn test_does(scene: &Scene, script: &str) {
    scene
        .repo
        .write("build/CTestTestfile.cmake", format!("add_test(Unit_Fill sh -c [[{script}]])"));
}

fn prints_secrets() -> String {
    format!("echo error: ghp_{BODY} https://ci:{PASSWORD}@lab.test/a; echo using $LAB_SSH_KEY")
}

#[test]
fn a_test_inherits_no_key() {
    let scene = Scene::new();
    test_does(&scene, r#"test "$SSH_KEY$AZURE_STORAGE_KEY$COLOUR" = red"#);
    let unskip =
        scene.user("").with_variable("SSH_KEY", "a").with_variable("AZURE_STORAGE_KEY", "b");
    assert_eq!(unskip.with_variable("COLOUR", "red").rows(&RUN)[0]["outcome"], "pass");
}

#[test]
fn neither_the_screen_nor_the_evidence_file_gets_what_a_test_printed() {
    let scene = Scene::new();
    test_does(&scene, &format!("{}; exit 1", prints_secrets()));
    let unskip = scene.user("");
    let (file, key) = (in_home(&unskip, "job.json"), format!("--env=LAB_SSH_KEY={LAB_KEY}"));
    let output = unskip.run(&[&RUN[..], &[&key, "--evidence", &file]].concat());
    for text in [output.stdout + &output.stderr, on_disk(&file), on_disk(in_home(&unskip, "data"))]
    {
        assert!(text.contains("using [redacted]"), "{text}");
        assert_lacks(&text, &SECRETS);
    }
}

#[test]
fn nor_does_the_job_that_a_killed_run_leaves_waiting() {
    let scene = Scene::new();
    let kill_at_second = "test -f $HOME/ran && kill -KILL $PPID; touch $HOME/ran";
    test_does(&scene, &format!("{kill_at_second}; {}; exit 1", prints_secrets()));
    let unskip = scene.user("");
    let key = format!("--env=LAB_SSH_KEY={LAB_KEY}");
    let mut run = unskip.command(&[&RUN[..], &[&key, "--repeat=2"]].concat());
    assert_eq!(run.stderr(Stdio::null()).status().unwrap().code(), None);
    let left = on_disk(unskip.home.path());
    assert!(left.contains("using [redacted]"));
    assert_lacks(&left, &SECRETS);
}

#[test]
fn an_evidence_file_of_the_release_is_scrubbed_as_it_is_read() {
    let scene = Scene::new();
    test_does(&scene, "exit 1");
    let (lab, unskip) = (scene.user(""), scene.user(""));
    let file = in_home(&lab, "job.json");
    lab.run(&[&RUN[..], &["--evidence", &file]].concat());
    let mut job: Value = serde_json::from_str(&on_disk(&file)).unwrap();
    job["attempts"][0]["failure"] = serde_json::json!({
        "excerpt": format!("cannot fetch https://ci:{PASSWORD}@lab.test/a/b"),
        "signature": "cannot fetch https:/<path>:<n>hunter.gatherer",
    });
    job["circumstances"]["variables"]["MIRROR"] = format!("ghp_{BODY}").into();
    // The format has to come first.
    let format = job.as_object_mut().unwrap().remove("format").unwrap();
    fs::write(&file, format!("{{\"format\": {format}, {}", &job.to_string()[1..])).unwrap();

    unskip.ok(&["--offline", "import", &file, "--target=amd_linux"]);
    let shown = unskip.ok(&["inspect", &file, "--json"]) + &unskip.ok(&["inspect", &file]);
    let stored = on_disk(unskip.home.path());
    assert!(stored.contains("https://ci:[redacted]@"));
    assert_lacks(&(shown + &stored), &SECRETS);
}
