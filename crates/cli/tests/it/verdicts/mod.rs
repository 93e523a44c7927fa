//! Ways to a false "ready" or "held", each beside a control in which honest evidence earns it.
//!
//! Those of local runs are in `run::verdicts`, and those of states in `results::verdicts`.

mod git_processes;
mod imported;
mod synced;
mod watched;

use std::{fs, ops::Range};

use serde_json::Value;
use unskip_testkit::repo::Repo;

use crate::support::Unskip;

const CATALOG: &str = "catch/config/configs/unit/memory.yaml";
const ON: &str = "memory:\n  Unit_Copy:\n    level: 2\n";
const OFF: &str = "memory:\n  Unit_Copy:\n    level: 2\n    disabled: [amd_linux]\n";
const PASS: &str = "Test project /build\n    Start 1: Unit_Copy\n\
                    1/1 Test #1: Unit_Copy ......   Passed    0.31 sec\n\
                    100% tests passed, 0 tests failed out of 1\n";
/// Enough days of 20 repeats for a first proof.
const EIGHT_DAYS: Range<u32> = 20..28;

fn fail() -> String {
    PASS.replace("   Passed", "***Failed")
}

struct Scene {
    repo: Repo,
    unskip: Unskip,
}

impl Scene {
    /// `Unit_Copy` is off on `amd_linux` since the second commit.
    fn new() -> Self {
        let scene = Self::with_it_on("");
        scene.repo.write(CATALOG, OFF).commit("2026-10-02", "Disable");
        scene
    }

    fn with_it_on(settings: &str) -> Self {
        let repo = Repo::new();
        repo.write(CATALOG, ON).commit("2026-06-01", "Start");
        Self { unskip: Unskip::in_dir(repo.path()).with_settings(settings), repo }
    }

    /// Gives the warnings. `at` is a day of November, or a day and a time.
    fn import(&self, log: &str, at: &str, more: &[&str]) -> String {
        let (file, at) = (self.unskip.home.path().join("ctest.log"), format!("--at=2026-11-{at}"));
        fs::write(&file, log).unwrap();
        let args = ["--offline", "import", file.to_str().unwrap(), "--target=amd_linux", &at];
        let output = self.unskip.run(&[&args, more].concat());
        assert_eq!(output.code, 0, "{output:?}");
        output.stderr
    }

    fn passes_on(&self, days: Range<u32>, more: &[&str]) {
        days.for_each(|day| drop(self.import(&PASS.repeat(20), &format!("{day:02}"), more)));
    }

    fn commit_on(&self, day: u32) -> String {
        self.repo.write("work.cpp", day.to_string()).commit(&format!("2026-11-{day:02}"), "Work")
    }

    fn row(&self, command: &[&str]) -> Value {
        self.unskip.rows(&[&["--offline"], command].concat()).remove(0)
    }

    fn queue(&self) -> Value {
        self.row(&["list"])["queue"].take()
    }

    fn proof(&self) -> String {
        self.unskip.ok(&["--offline", "proof", "Unit_Copy"])
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
