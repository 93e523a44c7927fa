//! Trials of the other dialects' entries.

use super::scene::*;

const SCRIPT: &str = "build_tools/github_actions/test_executable_scripts/test_hiptests.py";

fn with_catalog(settings: &str, path: &str, text: &str) -> Scene {
    let scene = Scene::new(&format!("{QUICK_PROOF}{settings}"));
    scene.repo.remove(CATALOG).write(path, text).commit("2026-07-01", "Change the catalog");
    scene.repo.push();
    scene
}

#[test]
fn one_of_therock_s_names_fails_with_any_test_that_it_excluded() {
    let lists = r#"TEST_TO_IGNORE = {
    "gfx94X-dcgpu": {
        "linux": [
            "Unit_Copy",
            "Unit_Fill",
        ]
    },
}
"#;
    let scene = with_catalog("", SCRIPT, lists);
    let excluding = "++ Exec [/build]$ ctest --exclude-regex 'Unit_Copy|Unit_Fill'\n";
    scene.ci_runs_main(&scene.repo.head(), format!("{excluding}{}", mended(PASS)));
    scene.ok("sync");
    let flags = scene.rows("list")[0]["flags"].to_string();
    assert!(!flags.contains("no-lane") && !flags.contains("blocked"), "{flags}");

    scene.ok("trial start Unit_Copy Unit_Fill");
    scene.ci_runs_pull(&[ctest(&[
        ("Unit_Copy", PASS),
        ("Unit_Fill", PASS),
        ("Unit_Fill2D", FAIL),
    ])]);
    assert_eq!(verdicts(&scene.trial("advance")), ["Unit_Copy passing", "Unit_Fill failed"]);
}

#[test]
fn a_chipstar_key_is_tried_on_the_lane_of_its_backend() {
    let known = "TOTAL_TESTS: 9\nANY:\n  ALL:\n    Other: ''\n  OPENCL_GPU:\n    shuffle: ''\n    Copy: ''\n";
    let lanes = "lanes: [{ job: shard, target: OPENCL_GPU }]\n";
    let scene = with_catalog(lanes, "tests/known_failures.yaml", known);
    scene.ok("trial start shuffle Copy");
    scene.ci_runs_pull(&[ctest(&[("2d_shuffle", PASS), ("Copy2", PASS)])]);
    assert_eq!(verdicts(&scene.trial("advance")), ["Copy never-ran", "shuffle passing"]);
}

#[test]
fn a_category_s_pattern_is_tried_on_the_lane_of_its_category() {
    let categories = r#"test_categories:
  quick:
    test_patterns:
      - ".*"
    exclude_tests:
      - "gemm_.*_large"
    labels: [quick]
"#;
    let lanes = "lanes: [{ job: shard, target: quick }]\n";
    let scene = with_catalog(lanes, "projects/one/test_categories.yaml", categories);
    scene.ok("trial start gemm_.*_large");
    scene.ci_runs_pull(&[ctest(&[("gemm_f16_large", PASS), ("gemm_f16_larger", FAIL)])]);
    assert_eq!(verdicts(&scene.trial("advance")), ["gemm_.*_large passing"]);
}
