//! Histories in which the test is a file, or one list stands for every target.

use unskip_engine::sources::{history, names};
use unskip_testkit::repo::Repo;

use super::{MEMORY, check, memory};

const CONFIG: &str = "config.suffixes = ['.ll']\nconfig.available_features.add('gpu')\n";
const BODY: &str = "; RUN: opt %s\ndefine void @a_function_of_some_length()\n";

#[test]
fn a_lit_test_keeps_its_age_when_it_moves_and_is_told_removed_from_re_enabled() {
    let (repo, off) = (Repo::new(), format!("; XFAIL: *\n{BODY}"));
    repo.write("test/lit.cfg", CONFIG).write("test/a/one.ll", BODY).write("test/a/two.ll", BODY);
    repo.write("test/a/three.ll", &off).commit("2026-01-01", "Start");
    repo.write("test/a/one.ll", &off).write("test/a/two.ll", &off).commit("2026-02-01", "Break");
    repo.rename("test/a/one.ll", "test/a/first.ll").commit("2026-03-01", "Move");
    repo.write("test/a/two.ll", BODY).remove("test/a/three.ll").commit("2026-04-01", "Fix");
    let gate = "config.unsupported = 'gpu' not in config.available_features\n";
    repo.write("test/a/lit.local.cfg", gate).commit("2026-05-01", "Gate");
    let (_setup, project) = check(
        &repo,
        &[
            "a/* gpu 2026-05-01",
            "a/first.ll * 2026-02-01",
            "a/three.ll * 2026-01-01? 2026-04-01 test_removed",
            "a/two.ll * 2026-02-01 2026-04-01 reenabled",
        ],
    );

    let branch = project.branch();
    let test = names::full_name(&project, branch, "two.ll").unwrap();
    let gates = names::patterns_over(&project, branch, &test).unwrap();
    let covered = names::covered_tests(&project, branch, &gates).unwrap();
    assert_eq!(covered, ["a/first.ll", "a/two.ll"]);
}

#[test]
fn a_test_folder_with_no_lit_config_is_no_catalog() {
    let repo = Repo::new();
    repo.write(MEMORY, memory(&["Unit_A: asan"])).write("runtime/test/a.cpp", "// XFAIL: *\n");
    repo.commit("2026-01-01", "Start");
    let (_setup, project) = check(&repo, &["Unit_A asan 2026-01-01?"]);
    assert_eq!(history::catalogs(&project, project.branch()).unwrap(), ["hip-tests"]);
}

#[test]
fn a_move_to_therocks_generic_list_continues_the_familys_disable() {
    let repo = Repo::new();
    let commit = |date, own: &str, generic: &str| {
        let text = format!(
            "TEST_TO_IGNORE = {{'gfx950': {{'linux': [{own}]}}}}\nGENERIC_TEST_TO_IGNORE = [{generic}]\n"
        );
        let path = "build_tools/github_actions/test_executable_scripts/test_hiptests.py";
        repo.write(path, text).commit(date, "Edit");
    };
    commit("2026-01-01", "", "");
    commit("2026-02-01", "'A', 'B'", "");
    commit("2026-03-01", "", "'A', 'B'");
    commit("2026-04-01", "", "'A'");
    check(
        &repo,
        &[
            "A * 2026-03-01",
            "A linux/gfx950 2026-02-01",
            "B * 2026-03-01 2026-04-01 reenabled",
            "B linux/gfx950 2026-02-01 2026-04-01 reenabled",
        ],
    );
}
