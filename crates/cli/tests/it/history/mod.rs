use std::{process::Stdio, thread, time::Instant};

use unskip_testkit::repo::Repo;

use crate::support::Unskip;

const FILE: &str = "catch/config/configs/unit/memory.yaml";

fn bounced() -> Repo {
    let repo = Repo::new();
    for (date, body) in [
        ("2026-01-05", "{disabled: [amd_linux]}"),
        ("2026-02-01", "{level: 2}"),
        ("2026-02-10", "{disabled: [amd_linux"),
        ("2026-02-12", "{disabled: [amd_linux]}"),
    ] {
        repo.write(FILE, format!("memory:\n  Unit_A: {body}\n")).commit(date, "Edit");
    }
    repo
}

#[test]
fn history_lists_past_stretches_and_broken_versions() {
    let repo = bounced();
    let unskip = Unskip::in_dir(repo.path());

    let output = unskip.run(&["history", "Unit_A"]);
    assert!(output.stdout.contains("2026-01-05 or earlier"), "{output:?}");
    assert!(output.stdout.contains("2026-02-01, re-enabled"), "{output:?}");
    assert!(output.stderr.contains(FILE) && output.stderr.contains("2026-02-10"), "{output:?}");

    let ended = unskip.rows(&["history", "--ended"]);
    assert_eq!((ended.len(), ended[0]["end"]["cause"].as_str()), (1, Some("reenabled")));
    assert_eq!(unskip.rows(&["history", "--unreadable"])[0]["file"], FILE);
    assert_eq!(unskip.run(&["history", "--branch=--all"]).code, 2);
}

#[test]
fn a_first_reading_that_is_killed_changes_nothing_in_the_end() {
    let repo = bounced();
    let started = Instant::now();
    let undisturbed = Unskip::in_dir(repo.path()).rows(&["history"]);
    let duration = started.elapsed();

    for tenths in 1..=10 {
        let unskip = Unskip::in_dir(repo.path());
        let mut command = unskip.command(&["history"]);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        thread::sleep(duration * tenths / 10);
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(unskip.rows(&["history"]), undisturbed);
    }
}

#[test]
fn a_decision_outlives_a_force_push() {
    let source = bounced();
    let clone = source.clone_with(&[]);
    let unskip = Unskip::in_dir(clone.path());
    unskip.ok(&["keep", "Unit_A", "--target", "amd_linux", "--reason", "needs two GPUs"]);

    source.git_at("2026-03-01", &["commit", "--amend", "--message", "Rewritten"]);
    unskip.ok(&["sync"]);

    let row = &unskip.rows(&["list"])[0];
    assert_eq!(row["since"]["commit"], source.head());
    assert_eq!(row["queue"], "by-design");
}
