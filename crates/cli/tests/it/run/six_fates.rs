//! The main job, from six disabled tests to one pull request.

use unskip_testkit::{
    corpus,
    github::{GitHub, TOKEN, TOKEN_VARIABLE},
    programs,
    repo::Repo,
};

use super::scene::{DAYS, Scene};

#[test]
fn of_six_disabled_tests_only_the_mended_one_gets_a_pull_request() {
    let tests = ["Mended", "Flaky", "Broken", "Skipping", "Victim", "Unloadable"];
    let entry = |test| format!("  {test}:\n    level: 2\n    disabled: [amd_linux]\n");
    let (repo, catalog) = (Repo::new(), format!("memory:\n{}", tests.map(entry).concat()));
    repo.write("catch/config/configs/unit/memory.yaml", catalog).commit("2026-10-02", "Disable");
    only_the_first_is_enabled(repo, tests);
}

#[test]
#[ignore = "needs the corpus"]
fn of_six_disabled_tests_of_hip_tests_only_the_mended_one_gets_a_pull_request() {
    let tests = [
        "Unit_hipMemPrefetchAsync_NonPageSz",
        "Unit_hipMemAdvise_No_Flag_Interference",
        "Unit_hipMemVmm_Basic",
        "Unit_hipMemRangeGetAttribute_Positive_AccessedBy_Basic",
        "Unit_hipMemPrefetchAsync_v2_Device_Host",
        "Unit_hipFuncGetAttributes_Positive_Basic",
    ];
    only_the_first_is_enabled(Repo::clone_of(&corpus().join("catalogs/hip-tests.bundle")), tests);
}

fn only_the_first_is_enabled(repo: Repo, tests: [&str; 6]) {
    let origin = repo.publish();
    let github = GitHub::start("ROCm/rocm-systems", origin.path());
    let Scene { repo, unskip } = Scene::of(repo);
    let unskip = unskip.with_settings(&github.settings()).with_variable(TOKEN_VARIABLE, TOKEN);
    let (scene, programs) = (Scene { repo, unskip }, programs::six_fates(tests));
    let try_all = |day, how| {
        let options =
            ["--target=amd_linux", "--commit=HEAD", "--bin", programs.to_str().unwrap(), how];
        let output = scene.run_on(day, &[&tests[..], &options].concat());
        assert!(output.code == 3 && output.stderr.contains("libruntime.so"), "{output:?}");
    };
    let in_queue = |queue| {
        let rows = scene.unskip.rows(&["--offline", "list", "--queue", queue]);
        let mut names: Vec<_> = rows.iter().map(|row| row["test"].as_str().unwrap()).collect();
        names.sort_by_key(|name| tests.iter().position(|test| test == name));
        names.join(" ")
    };
    DAYS.for_each(|day| try_all(day, "--repeat=20"));
    assert_eq!(in_queue("ready"), "");
    try_all(9, "--in-suite");

    let [mended, flaky, broken, skipping, victim, unloadable] = tests;
    assert_eq!(in_queue("ready"), mended);
    assert_eq!(in_queue("still-failing"), [flaky, broken, victim].join(" "));
    for (test, why) in [(skipping, "skipped itself"), (unloadable, "libruntime.so")] {
        let proof = scene.unskip.ok(&["--offline", "proof", test, "--target=amd_linux"]);
        assert!(proof.contains(why), "{proof}");
    }

    scene.unskip.ok(&["enable", mended, "--target=amd_linux", "--pr"]);
    let [issue] = &github.pulls()[..] else { panic!("{:?}", github.pulls().len()) };
    let (body, head) = (issue.body.as_ref().unwrap(), &issue.pull.as_ref().unwrap().head);
    assert!(issue.title.contains("re-enable"), "{}", issue.title);
    assert!(
        [mended, "gfx942", &scene.repo.head()[..8]].iter().all(|it| body.contains(it)),
        "{body}"
    );
    let off = || scene.unskip.rows(&["--offline", "list"]);
    let mut expected = off();
    expected.retain(|row| row["test"] != mended || row["target"] != "amd_linux");
    scene.repo.git(&["fetch", "origin", &format!("+{head}:refs/remotes/origin/main")]);
    let keys = |rows: Vec<serde_json::Value>| -> std::collections::BTreeSet<_> {
        rows.iter().map(|row| format!("{} {}", row["test"], row["target"])).collect()
    };
    assert_eq!(keys(off()), keys(expected));
}
