//! Text stays text, and an edit changes only its own entry and reaches its own pull request.

use std::fs;

use super::{CATALOG, Scene};

const ISSUE: &str = "https://github.com/acme/gpu/issues";

fn scene_with(files: &[(&str, &str)]) -> Scene {
    let scene = Scene::new();
    for (path, text) in files {
        scene.repo.write(path, text);
    }
    scene.repo.commit("2026-10-02", "Turn more off");
    scene.repo.push();
    scene
}

#[test]
fn a_new_reason_for_one_directive_leaves_the_next_one_s_comment() {
    let test = format!(
        "# Bug {ISSUE}/29\n# XFAIL: vulkan\n# Unimplemented {ISSUE}/30\n# XFAIL: metal\n\n# RUN: false\n"
    );
    let config = "config.name = 'field'\nconfig.suffixes = ['.test']\n";
    let scene = scene_with(&[("test/lit.cfg.py", config), ("test/own.test", &test)]);
    scene.user("").ok(&["reason", "own.test", "--target", "vulkan", "--set", "hangs", "--write"]);
    let edited = fs::read_to_string(scene.repo.path().join("test/own.test")).unwrap();
    assert_eq!(edited, test.replace(&format!("Bug {ISSUE}/29"), "hangs"));
}

#[test]
fn a_reason_that_two_targets_share_is_replaced_only_for_both() {
    let cases = "memory:\n  Unit_Copy:\n    level: 2\n    disabled:\n      \
                 targets: [amd_linux, asan]\n      reason: ROCM-400124 - hangs\n";
    let scene = scene_with(&[(CATALOG, cases)]);
    let unskip = scene.user("");
    let set =
        ["reason", "Unit_Copy", "--set", "ROCM-400125 - leaks", "--write", "--target", "asan"];
    let refused = unskip.run(&set);
    assert!(refused.code == 1 && refused.stderr.contains("name amd_linux too"), "{refused:?}");
    assert_eq!(fs::read_to_string(scene.repo.path().join(CATALOG)).unwrap(), cases);
    unskip.ok(&[&set[..], &["amd_linux"]].concat());
}

#[test]
fn a_reason_closes_no_issue() {
    let scene = Scene::new();
    let reason = format!("needs fix {ISSUE}/5, resolves acme/gpu#6");
    scene.user("").ok(&["disable", "Unit_Fill", "--target", "asan", "--reason", &reason, "--pr"]);
    let pull = scene.github.pulls().remove(0);
    let message = scene.origin.git(&["log", "--all", "--format=%B"]);
    let sent = format!("{}\n{}\n{message}", pull.title, pull.body.unwrap());
    assert!(sent.contains(&format!("needs fix, see {ISSUE}/5")), "{sent}");
    assert!(!sent.contains("fix https") && !sent.contains("resolves acme/gpu#6"), "{sent}");
}

#[test]
fn the_same_entry_of_two_catalogs_gets_two_pull_requests_and_no_third() {
    let categories = "test_categories:\n  quick:\n    test_patterns: ['*']\nexclude_gpu:\n  \
        exclude_gpu_gfx950:\n    test_patterns: ['*Reduce*', '*Scan*']\n    labels: [quick]\n";
    let scene = scene_with(&[
        ("projects/one/test_categories.yaml", categories),
        ("projects/two/test_categories.yaml", categories),
    ]);
    let unskip = scene.user("");
    let is_new = ["one", "two", "one", "two"].map(|project| {
        let catalog = format!("categories/{project}");
        let shown =
            unskip.ok(&["enable", "*Reduce*", "--target=gfx950", "--catalog", &catalog, "--pr"]);
        !shown.contains("Already open")
    });
    assert_eq!((is_new, scene.github.pulls().len()), ([true, true, false, false], 2));
    let edited = scene.origin.git(&["log", "--all", "^main", "--format=", "--name-only"]);
    assert!(edited.contains("projects/one/") && edited.contains("projects/two/"), "{edited}");
}

#[test]
fn a_file_that_cannot_be_read_does_not_pass_the_policy() {
    let scene = Scene::new();
    let unskip = scene.user("policy: {require_ticket: false}");
    unskip.ok(&["review", "--check"]);
    scene.repo.write("catch/config/configs/unit/math.yaml", "math: [").commit("2026-10-02", "Slip");
    scene.repo.push();
    let output = unskip.run(&["review", "--check"]);
    assert!(output.code == 1 && output.stderr.contains("math.yaml"), "{output:?}");
}
