//! Names that look like options or hold quotes, and paths with spaces and accents, stay text.

use std::{fs, os::unix::fs::symlink};

use super::{FILE, World, catalog, world};
use crate::support::Unskip;

const TEST: &str = "--force \"it's\" $(touch ran); `touch ran`";

#[test]
fn an_odd_test_in_an_odd_folder_reaches_a_pull_request_unchanged() {
    let World { unskip, repo, github } = &world();
    let path = FILE.replace("catch", "-ü \"x\" [y]'s");
    let text = catalog(1).replace("Unit_0", &serde_json::to_string(TEST).unwrap());
    repo.remove(FILE).write(&path, text).commit("2026-10-02", "Move the catalog");
    repo.push();
    let row = &unskip.rows(&["list"])[0];
    assert_eq!([&row["test"], &row["file"]], [TEST, &path]);

    unskip.ok(&["enable", "--target", "asan", "--pr", "--", TEST]);
    let head = format!("origin/{}", github.pulls().remove(0).pull.unwrap().head);
    repo.git(&["fetch", "origin"]);
    assert!(repo.git(&["log", "-1", "--format=%B", &head]).contains(TEST));
    assert_eq!(repo.git(&["status", "--porcelain"]), "");

    unskip.ok(&["enable", "--target", "asan", "--write", "--", TEST]);
    assert_eq!(repo.git(&["diff", &head]), "");
}

#[test]
fn a_revision_that_looks_like_an_option_is_looked_up_as_a_name() {
    let World { unskip, repo, .. } = &world();
    for args in [
        &["lint", "--since=--output=written"][..],
        &["history", "--branch=--output=written"],
        &["review", "--release=--output=written", "--against=HEAD"],
        &["enable", "Unit_0", "--target", "asan", "--pr", "--branch=--output=written"],
    ] {
        let output = unskip.run(args);
        assert!(output.code == 2 && output.stderr.contains("--output=written"), "{output:?}");
    }
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn the_checkout_the_data_and_a_report_may_have_spaces_and_accents_in_their_paths() {
    let World { repo, .. } = &world();
    let folder = repo.path().with_file_name("Zoë's données #1 (100%)?");
    let checkout = folder.join("mon dépôt");
    repo.git(&["clone", ".", checkout.to_str().unwrap()]);
    fs::copy(repo.path().join(".git/1.log"), checkout.join("-é 1.log")).unwrap();
    let unskip =
        Unskip::in_dir(&checkout).with_variable("UNSKIP_DATA_DIR", folder.to_str().unwrap());

    unskip.ok(&["--offline", "sync"]);
    unskip.ok(&["--offline", "import", "--target", "asan", "--", "-é 1.log"]);
    assert_eq!((unskip.rows(&["list"]).len(), unskip.rows(&["tests"]).len()), (6, 30));
}

#[test]
fn a_link_where_an_edit_is_staged_is_not_followed() {
    let World { unskip, repo, .. } = &world();
    let outside = unskip.home.path().join("thesis.txt");
    fs::write(&outside, "years of work").unwrap();
    symlink(&outside, repo.path().join(format!("{FILE}.unskip-new"))).unwrap();

    unskip.ok(&["enable", "Unit_0", "--target", "asan", "--write"]);
    assert_eq!(fs::read_to_string(outside).unwrap(), "years of work");
    assert_eq!(repo.git(&["status", "--porcelain"]), format!(" M {FILE}"));
}
