//! What an imported report may prove.

use std::fs;

use unskip_testkit::repo::Repo;

use super::import_warnings;
use crate::support::Unskip;

const PASSED: &str = "1/1 Test #1: Unit_Add ...   Passed    0.50 sec\n";
const FAILED: &str = "1/1 Test #1: Unit_Add ...***Failed    0.50 sec\n";

struct Scene {
    repo: Repo,
    unskip: Unskip,
}

impl Scene {
    fn new() -> Self {
        let repo = Repo::new();
        let case = "math:\n  Unit_Add:\n    disabled: [amd_linux, amd_windows, amd_wsl, gfx1201]\n";
        repo.write("catch/config/configs/unit/math.yaml", case).commit("2026-06-01", "Disable");
        Self { unskip: Unskip::in_dir(repo.path()), repo }
    }

    /// Of the latest commit, unless `more` says anything. Gives the warnings.
    fn import(&self, text: &str, target: &str, more: &[&str]) -> String {
        fs::write(self.repo.path().join("report"), text).unwrap();
        let options = if more.is_empty() { &["--commit=HEAD"] } else { more };
        import_warnings(&self.unskip, &[&["report", "--target", target], options].concat())
    }

    fn jobs(&self, target: &str) -> u64 {
        self.unskip.rows(&["list", "--target", target])[0]["proof"]["jobs"].as_u64().unwrap()
    }
}

fn log(time: &str, lines: &str) -> String {
    lines.lines().map(|line| format!("2026-11-{time}:00.0000000Z {line}\n")).collect()
}

fn junit(time: &str) -> String {
    format!(r#"<testsuite timestamp="2026-11-{time}:00"><testcase name="Unit_Add"/></testsuite>"#)
}

#[test]
fn a_log_of_another_system_or_gpu_proves_nothing() {
    for (sign, other, own, wrong) in [
        ("shell: /usr/bin/bash -e {0}", "Linux or macOS", "amd_wsl", "amd_windows"),
        ("Test project D:/build", "Windows", "amd_windows", "amd_linux"),
        ("ROCk module version 6.12 is loaded\nshell: /bin/sh", "Linux", "amd_linux", "amd_wsl"),
        ("WSL environment detected.", "WSL", "amd_wsl", "amd_linux"),
        ("  Name:  gfx942", "gfx942", "amd_linux", "gfx1201"),
    ] {
        let (scene, log) = (Scene::new(), format!("{sign}\n{PASSED}"));
        let warnings = scene.import(&log, wrong, &[]);
        assert!(warnings.contains(&format!("it ran on {other}, not on {wrong}")), "{warnings}");
        scene.import(&log, own, &[]);
        assert_eq!([scene.jobs(wrong), scene.jobs(own)], [0, 1], "{sign}");
    }
}

#[test]
fn one_run_in_two_formats_counts_once_however_it_is_imported() {
    let scene = Scene::new();
    for _ in 0..2 {
        scene.import(&junit("20T08:00"), "amd_linux", &[]);
        scene.import(&junit("20T09:00"), "amd_linux", &[]);
        for time in ["20T08:01", "20T09:01"] {
            assert!(
                scene.import(&log(time, PASSED), "amd_linux", &[]).contains("count as one run")
            );
        }
        assert_eq!(scene.jobs("amd_linux"), 2);
    }
    scene.import(&log("20T10:00", PASSED), "amd_linux", &[]);
    scene.import(&junit("25T08:00"), "amd_linux", &[]);
    assert_eq!(scene.jobs("amd_linux"), 4);
}

#[test]
fn a_failure_that_only_the_second_format_shows_still_counts() {
    let scene = Scene::new();
    scene.import(&junit("20T08:00"), "amd_linux", &[]);
    scene.import(&log("20T08:01", FAILED), "amd_linux", &[]);
    assert_eq!(scene.jobs("amd_linux"), 0);
}

#[test]
fn a_skip_that_only_one_format_shows_is_no_pass_whichever_comes_first() {
    let skipped = junit("20T08:00").replace("/>", "><skipped/></testcase>");
    for reports in [[&skipped, &log("20T08:01", PASSED)], [&log("20T08:01", PASSED), &skipped]] {
        let scene = Scene::new();
        reports.into_iter().for_each(|report| drop(scene.import(report, "amd_linux", &[])));
        assert_eq!(scene.jobs("amd_linux"), 0);
    }
}

#[test]
fn passes_of_an_unknown_commit_wait_until_it_turns_out_to_be_the_branch_s() {
    let scene = Scene::new();
    let other = Repo::clone_of(scene.repo.path());
    let commit = other.write("README", "").commit("2026-11-01", "Work");
    let at = |time| ["--commit", &commit[..12], "--at", time];
    assert!(
        scene.import(PASSED, "amd_linux", &at("2026-11-20")).contains("once the commit is fetched")
    );
    assert_eq!(scene.jobs("amd_linux"), 0);
    scene.repo.git(&["fetch", other.path().to_str().unwrap(), "main"]);
    assert_eq!(scene.jobs("amd_linux"), 0);
    scene.repo.git(&["merge", "--ff-only", &commit]);
    assert_eq!(scene.jobs("amd_linux"), 1);

    scene.import(FAILED, "amd_linux", &["--commit", "0123456789ab", "--at", "2026-11-21"]);
    assert_eq!(scene.jobs("amd_linux"), 0);
}
