use tempfile::TempDir;
use unskip_testkit::repo::Repo;

use super::{CONFIGS, checkout, lines};
use crate::support::Unskip;

#[test]
fn list_needs_no_settings_and_no_sync() {
    let repo = checkout();
    let rows = Unskip::in_dir(repo.path()).rows(&["list"]);
    assert_eq!(
        lines(&rows, &["/test", "/target", "/since/date", "/tickets/0/key", "/queue"]),
        [
            "Unit_Copy amd_linux 2026-02-10 SWDEV-4001 stale",
            "Unit_Copy amd_wsl 2026-02-10 null no-ticket",
            "Unit_Fill amd_windows 2026-02-10 ROCM-77 stale",
        ]
    );
}

#[test]
fn a_row_keeps_the_shape_that_scripts_rely_on() {
    let repo = checkout();
    let rows = Unskip::in_dir(repo.path()).rows(&["list", "--target", "amd_linux"]);
    insta::assert_snapshot!(
        serde_json::to_string_pretty(&rows).unwrap().replace(&repo.head(), "HEAD")
    );
}

#[test]
fn filters_narrow_the_list() {
    let repo = checkout();
    let unskip = Unskip::in_dir(repo.path());
    let found = |filter: &[&str]| lines(&unskip.rows(&[&["list"], filter].concat()), &["/target"]);
    assert_eq!(found(&["--queue", "No-Ticket"]), ["amd_wsl"]);
    assert_eq!(found(&["--flag", "stale", "--text", "HANGS fill"]), ["amd_windows"]);
    assert_eq!(found(&["--target", "amd_wsl,amd_linux"]), ["amd_linux", "amd_wsl"]);
    assert!(
        unskip.run(&["list", "--target", "amd_linx"]).stderr.contains("nothing is off on amd_linx")
    );
}

#[test]
fn show_gives_the_verdict_the_source_and_the_timeline() {
    let repo = checkout();
    let shown = Unskip::in_dir(repo.path()).ok(&["show", "Unit_Copy"]);
    for part in [
        "amd_linux: stale. Off for 9 months",
        "6      disabled: [amd_linux, amd_wsl]",
        "2026-02-10",
    ] {
        assert!(shown.contains(part), "no {part:?} in:\n{shown}");
    }
}

#[test]
fn a_misspelt_test_gets_near_names() {
    let repo = checkout();
    let output = Unskip::in_dir(repo.path()).run(&["show", "unit_cpy"]);
    assert_eq!(output.code, 2);
    assert!(output.stderr.contains("Did you mean Unit_Copy"), "{output:?}");
}

#[test]
fn a_broken_file_is_named_and_the_others_still_load() {
    let repo = checkout();
    repo.write(
        &format!("{CONFIGS}/unit/graph.yaml"),
        "graph:\n  Unit_A:\n    disabled: [a, b\n  Unit_B: {\n",
    )
    .commit("2026-03-01", "Break a file");
    let output = Unskip::in_dir(repo.path()).run(&["list"]);
    assert_eq!(output.code, 0);
    assert!(output.stdout.contains("Unit_Fill"));
    assert_eq!(output.stderr.matches("unit/graph.yaml:").count(), 1, "{output:?}");
}

#[test]
fn a_folder_that_is_no_checkout_and_one_with_no_catalog_say_so() {
    let folder = TempDir::new().unwrap();
    let output = Unskip::in_dir(folder.path()).run(&["list"]);
    assert!(output.code == 2 && output.stderr.contains("not inside a git checkout"), "{output:?}");

    let repo = Repo::new();
    repo.write("README.md", "Nothing here\n").commit("2026-01-05", "Start");
    let output = Unskip::in_dir(repo.path()).run(&["list", "--json"]);
    assert!(output.code == 2 && output.stderr.contains("no test catalog"), "{output:?}");
    assert_eq!(output.stdout, "");
}

#[test]
fn sync_works_offline() {
    let repo = checkout();
    assert_eq!(
        Unskip::in_dir(repo.path()).ok(&["sync", "--offline"]),
        "catalog: 3 disables on main\n"
    );
}
