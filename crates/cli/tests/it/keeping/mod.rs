//! No decision and no failure is lost, whatever happens to checkouts, branches and databases.

mod backups;
mod branches;
mod clones;
mod entries;
mod failures;
mod identity;
mod rewrites;
mod sequences;
mod teammates;

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;
use unskip_testkit::repo::Repo;

use crate::support::{Output, Unskip};

const CATALOG: &str = "catch/config/configs/unit/math.yaml";
const TESTS: [&str; 3] = ["Unit_A", "Unit_B", "Unit_C"];
const SHARING: &str = "sharing: {remote: origin}\n";

/// It names all of [`TESTS`], and turns these off.
fn catalog(off: &[&str]) -> String {
    let case = |test| match off.contains(&test) {
        true => format!("  {test}:\n    disabled: [amd_linux]\n"),
        false => format!("  {test}:\n    level: 2\n"),
    };
    format!("math:\n{}", TESTS.map(case).concat())
}

fn ctest_line(test: &str, status: &str) -> String {
    format!("1/1 Test #1: {test} ...{status}    0.50 sec\n")
}

/// Repositories of different names have no commit in common.
fn repository(name: &str) -> Repo {
    let repo = Repo::new();
    repo.write("README", name).write(CATALOG, catalog(&[])).commit("2026-01-05", "Start");
    repo.write(CATALOG, catalog(&TESTS)).commit("2026-02-10", "Turn the tests off");
    repo
}

/// Replaces the current branch's history by one commit, and leaves no trace of the old.
fn squash(repo: &Repo, date: &str) {
    let commit = repo.git_at(date, &["commit-tree", "HEAD^{tree}", "-m", "Squashed"]);
    repo.git(&["reset", "--hard", &commit]);
    repo.git(&["reflog", "expire", "--expire=now", "--all"]);
    repo.git(&["gc", "--prune=now", "--quiet"]);
}

/// Gives every commit of the current branch a new hash and this date.
fn rebase(repo: &Repo, date: &str) {
    repo.git_at(date, &["rebase", "--root", "--force-rebase"]);
}

fn force_push(repo: &Repo) {
    repo.git(&["push", "--force", "origin", "HEAD"]);
}

/// One person's machine, on which they work in any checkout.
struct User(Unskip);

impl User {
    fn new() -> Self {
        Self(Unskip::in_dir(&std::env::temp_dir()))
    }

    fn sharing() -> Self {
        Self(Self::new().0.with_settings(SHARING))
    }

    fn at(self, time: &str) -> Self {
        Self(self.0.with_variable("UNSKIP_NOW", time))
    }

    fn file(&self, name: &str) -> String {
        self.0.home.path().join(name).to_str().unwrap().to_owned()
    }

    fn run(&self, dir: &Path, args: &[&str]) -> Output {
        self.0.run(&[&["-C", dir.to_str().unwrap()], args].concat())
    }

    #[track_caller]
    fn ok(&self, dir: &Path, args: &[&str]) -> Output {
        let output = self.run(dir, args);
        assert_eq!(output.code, 0, "{args:?}: {output:?}");
        output
    }

    #[track_caller]
    fn rows(&self, dir: &Path, args: &[&str]) -> Vec<Value> {
        serde_json::from_str(&self.ok(dir, &[args, &["--json"]].concat()).stdout).unwrap()
    }

    /// The tests that are in a queue.
    #[track_caller]
    fn queue(&self, dir: &Path, queue: &str) -> Vec<String> {
        let rows = self.rows(dir, &["list", "--queue", queue]);
        rows.iter().map(|row| row["test"].as_str().unwrap().to_owned()).collect()
    }

    #[track_caller]
    fn kept(&self, dir: &Path) -> Vec<String> {
        self.queue(dir, "by-design")
    }

    #[track_caller]
    fn failing(&self, dir: &Path) -> Vec<String> {
        self.queue(dir, "still-failing")
    }

    /// Imports a failure of the test, at the checkout's commit.
    #[track_caller]
    fn see_fail(&self, dir: &Path, test: &str, more: &[&str]) {
        self.import(dir, &ctest_line(test, "***Failed"), "HEAD", "2026-11-30", more);
    }

    #[track_caller]
    fn import(&self, dir: &Path, text: &str, commit: &str, at: &str, more: &[&str]) {
        let log = self.file("ctest.log");
        fs::write(&log, text).unwrap();
        let import = ["import", &log, "--target", "amd_linux", "--commit", commit, "--at", at];
        self.ok(dir, &[&import, more].concat());
    }

    #[track_caller]
    fn proof(&self, dir: &Path, test: &str) -> Value {
        self.rows(dir, &["proof", test]).remove(0)
    }

    fn check(&self, dir: &Path, subject: &str) -> Value {
        let output = self.run(dir, &["--offline", "--json", "doctor"]);
        let checks: Vec<Value> = serde_json::from_str(&output.stdout).unwrap();
        checks.into_iter().find(|check| check["subject"] == subject).unwrap()
    }

    fn database(&self, dir: &Path) -> PathBuf {
        let finding = self.check(dir, "database")["finding"].take();
        finding.as_str().unwrap().strip_suffix(" is whole").unwrap().into()
    }
}

#[cfg(target_os = "linux")]
impl User {
    fn with_gpu() -> Self {
        Self(crate::run::machine(&std::env::temp_dir()))
    }

    /// Starts a `run` whose first attempt fails, and whose second kills Unskip.
    #[track_caller]
    fn fail_and_die(&self, dir: &Path, test: &str, commit: &str, more: &[&str]) {
        let build = tempfile::TempDir::new().unwrap();
        let (folder, dir) = (build.path().to_str().unwrap(), dir.to_str().unwrap());
        let script = format!("test -f {folder}/ran && kill -KILL $PPID; touch {folder}/ran; false");
        let list = format!("add_test({test} sh -c [[{script}]])");
        fs::write(build.path().join("CTestTestfile.cmake"), list).unwrap();
        let run = ["-C", dir, "run", test, "--target=amd_linux", "--repeat=9", "--commit", commit];
        let output = self.0.command(&[&run, more, &["--ctest-dir", folder]].concat()).output();
        let output = output.unwrap();
        assert_eq!(output.status.code(), None, "{output:?}");
    }
}
