//! The commit index answers what a branch contains, so git is not asked for each commit.

#![cfg(unix)]

use std::{env, os::unix::fs::PermissionsExt};

use super::*;

fn processes_of_a_review(tested_commits: u32) -> usize {
    let scene = Scene::with_it_on("");
    let other = "  Unit_Other:\n    level: 2\n    disabled: [amd_linux]\n";
    scene.repo.write(CATALOG, format!("{OFF}{other}")).commit("2026-08-01", "Disable two");
    scene.repo.write(CATALOG, format!("{ON}{other}")).commit("2026-10-20", "Enable one");
    for day in 1..=tested_commits {
        let log = PASS.to_owned() + &PASS.replace("Unit_Copy", "Unit_Other");
        scene.import(&log, &format!("{day:02}T20:00:00Z"), &["--commit", &scene.commit_on(day)]);
    }
    assert_eq!(scene.row(&["list"])["proof"]["jobs"], tested_commits);
    assert_eq!(scene.row(&["watch"])["jobs"], tested_commits);

    let (folder, path) = (scene.unskip.home.path(), env::var("PATH").unwrap());
    let counting = format!("#!/bin/sh\necho >>\"$0.calls\"\nPATH='{path}' exec git \"$@\"\n");
    fs::write(folder.join("git"), counting).unwrap();
    fs::set_permissions(folder.join("git"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut review = scene.unskip.command(&["--offline", "review"]);
    assert!(review.env("PATH", folder).output().unwrap().status.success());
    fs::read_to_string(folder.join("git.calls")).unwrap().lines().count()
}

#[test]
fn a_review_starts_no_more_git_processes_for_more_tested_commits() {
    let [few, many] = [3, 20].map(processes_of_a_review);
    assert_eq!(few, many);
}
