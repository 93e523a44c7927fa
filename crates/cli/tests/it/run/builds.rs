//! The commit that a build records, and the cases in which it must not be believed.

use std::{fs, path::Path, process::Command};

use serde_json::json;
use tempfile::TempDir;

use super::{
    machine,
    scene::{Scene, assert_told_first},
};

fn run(dir: &Path, program: &str, args: &[&str]) {
    let output = Command::new(program).args(args).current_dir(dir).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn a_cmake_build_has_its_checkout_s_commit_only_while_nothing_has_changed() {
    let scene = Scene::new();
    let repo = &scene.repo;
    let project = "cmake_minimum_required(VERSION 3.22)\nproject(tests C)\nenable_testing()\n\
                   add_executable(tests main.c)\nadd_test(NAME Unit_Copy COMMAND tests)\n";
    repo.write("CMakeLists.txt", project).write("main.c", "int main() { return 0; }");
    repo.write("old.h", "").commit("2026-10-03", "Add the tests");
    run(repo.path(), "cmake", &["-B", "build"]);
    let build = || run(repo.path(), "cmake", &["--build", "build", "--clean-first"]);
    let is_refused = |day, words| {
        assert_told_first(&scene.try_on(day, &[]), words);
        assert_eq!(scene.earning_jobs(), 1, "{words}");
    };
    build();
    scene.try_on(1, &[]);
    assert_eq!(scene.earning_jobs(), 1);

    repo.write("main.c", "int main() { return 0; } // A fix.");
    build();
    is_refused(2, "has changes that are not committed");
    repo.git(&["checkout", "main.c"]);
    is_refused(3, "has changed since the tests were built");
    build();
    repo.remove("old.h").commit("2026-10-04", "Remove a header");
    is_refused(4, "has changed since the tests were built");
    repo.write("new.h", "");
    build();
    is_refused(5, "has changes that are not committed");
}

/// An installation with the test's program in `bin`, and one more file.
fn installed(file: &str, text: &str) -> TempDir {
    let root = TempDir::new().unwrap();
    let path = root.path().join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
    run(root.path(), "install", &["-D", "/bin/true", "bin/tests"]);
    let test = format!("add_test(Unit_Copy {}/bin/tests)", root.path().display());
    fs::write(root.path().join("CTestTestfile.cmake"), test).unwrap();
    root
}

fn args(root: &TempDir) -> [&str; 4] {
    ["Unit_Copy", "--target=amd_linux", "--ctest-dir", root.path().to_str().unwrap()]
}

fn therock(version: &str, pin: &str, patches: &[&str]) -> TempDir {
    let submodules = json!([{ "pin_sha": "2".repeat(40) }, { "pin_sha": pin, "patches": patches }]);
    let manifest = json!({
        "the_rock_commit": "1".repeat(40), "rocm_package_version": version, "submodules": submodules,
    });
    installed("share/therock/therock_manifest.json", &manifest.to_string())
}

fn hip_tests(commit: &str) -> TempDir {
    installed(
        "catchInfo.txt",
        &format!("HIP_PLATFORM=amd\r\nHIP_TESTS_GITHASH={}\r\n", &commit[..9]),
    )
}

#[test]
fn an_installed_build_has_the_commit_in_its_own_record_unless_there_is_a_doubt() {
    let scene = Scene::new();
    let (head, older) = (scene.repo.head(), scene.repo.git(&["rev-parse", "HEAD~"]));
    for (root, flag, words) in [
        (hip_tests(&older), None, "older than the disable"),
        (hip_tests(&older), Some("--commit=HEAD"), "catchInfo.txt says"),
        (hip_tests("abcdef0123"), None, "gives no commit of this clone"),
        (therock("7.11.0.dev0+abc", &head, &[]), None, "not a nightly or a release"),
        (therock("7.11.0a20261120", &head, &["fix.patch"]), None, "gives no commit of this clone"),
    ] {
        assert_told_first(&scene.run_on(1, &[&args(&root), flag.as_slice()].concat()), words);
    }
    assert_eq!(scene.earning_jobs(), 0);

    scene.run_on(2, &args(&hip_tests(&head)));
    scene.run_on(3, &args(&therock("7.11.0a20261120", &head, &[])));
    assert_eq!(scene.earning_jobs(), 2);
}

#[test]
fn a_lab_machine_s_file_carries_the_record_to_the_checkout() {
    let scene = Scene::new();
    let root = hip_tests(&scene.repo.head());
    let output =
        machine(root.path()).run(&[&["run", "--evidence=job.json"], &args(&root)[..]].concat());
    assert!(!output.stderr.contains("warning"), "{output:?}");
    let file = root.path().join("job.json");
    scene.unskip.ok(&["--offline", "import", file.to_str().unwrap(), "--target=amd_linux"]);
    assert_eq!(scene.earning_jobs(), 1);
}

#[test]
fn a_file_of_the_first_release_opens_whole_and_is_judged_by_what_it_recorded() {
    for (variables, earning) in
        [(json!({}), 1), (json!({ "HSA_OVERRIDE_GFX_VERSION": "9.4.2" }), 0)]
    {
        let scene = Scene::new();
        let gpus = json!([{ "vendor": "amd", "model": "gfx942", "product": null, "driver": null, "selector": "0" }]);
        let circumstances = json!({
            "host": { "name": "lab-1", "platform": "linux", "os": null, "gpus": gpus }, "gpus": gpus,
            "binaries": [], "variables": variables, "contradiction": null, "pinned": [], "left_out": [],
        });
        let attempt = r#"{"test": "Unit_Copy", "attempt": 1, "outcome": "pass", "duration_ms": 3,
                          "disabled": false, "failure": null}"#;
        let file = format!(
            r#"{{"format": "unskip-evidence", "version": 1, "id": "a", "target": "amd_linux",
                 "branch": null, "commit": "{}", "started_at": "2026-11-30T09:00:00Z",
                 "circumstances": {circumstances}, "attempts": [{attempt}]}}"#,
            scene.repo.head()
        );
        scene.repo.write("old.json", file);
        scene.unskip.ok(&["--offline", "import", "old.json", "--target=amd_linux"]);
        assert!(scene.unskip.ok(&["--offline", "show", "Unit_Copy"]).contains("on lab-1: 1 pass"));
        assert_eq!(scene.earning_jobs(), earning);
    }
}
