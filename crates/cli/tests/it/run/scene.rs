//! A checkout with one disabled test, and a machine that tries it day after day.

use std::{fs, path::PathBuf};

use serde_json::Value;
use unskip_testkit::repo::Repo;

use super::machine;
use crate::support::{Output, Unskip};

/// Enough days of 20 repeats to complete a proof.
pub const DAYS: std::ops::RangeInclusive<u32> = 1..=8;

pub struct Scene {
    pub repo: Repo,
    pub unskip: Unskip,
}

impl Scene {
    /// `Unit_Copy` is off on `amd_linux` since the second of two commits. CTest runs it from `build`.
    pub fn new() -> Self {
        let repo = Repo::new();
        repo.write(".gitignore", "build\n*.json\n").commit("2026-09-01", "Start");
        let catalog = "memory:\n  Unit_Copy:\n    level: 2\n    disabled: [amd_linux]\n";
        repo.write("catch/config/configs/unit/memory.yaml", catalog)
            .commit("2026-10-02", "Disable");
        let scene = Self::of(repo);
        scene.test_does("true");
        scene
    }

    pub fn of(repo: Repo) -> Self {
        Self { unskip: machine(repo.path()), repo }
    }

    /// Lines of shell.
    pub fn test_does(&self, script: &str) {
        self.repo
            .write("build/CTestTestfile.cmake", format!("add_test(Unit_Copy sh -c [[{script}]])"));
    }

    pub fn home(&self, name: &str) -> PathBuf {
        self.unskip.home.path().join(name)
    }

    pub fn without_rocminfo(self) -> Self {
        fs::remove_file(self.home("rocminfo")).unwrap();
        self
    }

    /// On a day of the last ten before the tests' clock.
    pub fn run_on(&self, day: u32, args: &[&str]) -> Output {
        let mut command = self.unskip.command(&[&["--offline", "run"], args].concat());
        let output = command.env("UNSKIP_NOW", format!("2026-11-{}T09:00:00Z", 20 + day)).output();
        let output = output.unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Output { code: output.status.code().unwrap(), stdout, stderr }
    }

    /// `Unit_Copy`, through CTest.
    pub fn try_on(&self, day: u32, more: &[&str]) -> Output {
        self.run_on(day, &[&TRY[1..], more].concat())
    }

    /// Gives the last day's output.
    pub fn try_daily(&self, more: &[&str]) -> Output {
        let outputs: Vec<_> =
            DAYS.map(|day| self.try_on(day, &[&["--repeat=20"], more].concat())).collect();
        assert!(outputs.iter().all(|output| output.code == 0), "{outputs:?}");
        outputs.into_iter().next_back().unwrap()
    }

    /// One that honest evidence has made ready.
    pub fn ready() -> Self {
        let scene = Self::new();
        scene.try_daily(&["--commit=HEAD"]);
        assert_eq!(scene.queue(), "ready");
        scene
    }

    pub fn queue(&self) -> Value {
        self.unskip.rows(&["--offline", "list"]).remove(0)["queue"].take()
    }

    pub fn earning_jobs(&self) -> Value {
        self.unskip.rows(&["--offline", "list"]).remove(0)["proof"]["jobs"].take()
    }
}

pub const TRY: [&str; 4] = ["run", "Unit_Copy", "--target=amd_linux", "--ctest-dir=build"];

/// The words are on the standard error before the first attempt is.
#[track_caller]
pub fn assert_told_first(output: &Output, words: &str) {
    let (before, _) = output.stderr.split_once(", attempt 1: ").unwrap();
    assert!(before.contains(words), "no `{words}` in {before}");
}
