//! What goes wrong around a command, and input that is too much for it. Nothing may be lost.

#![cfg(unix)]

mod full_disk;
mod kills;
mod limits;
mod names;
mod terminal;

use std::{fs, process::Command, thread};

use serde_json::Value;
use unskip_testkit::{
    github::{GitHub, Job, Run, TOKEN, TOKEN_VARIABLE},
    repo::Repo,
};

use crate::support::{Output, Unskip};

const REPO: &str = "ROCm/rocm-systems";
const FILE: &str = "catch/config/configs/unit/memory.yaml";

/// A fresh checkout, remote, GitHub and data folder.
struct World {
    repo: Repo,
    github: GitHub,
    unskip: Unskip,
}

fn catalog(off: usize) -> String {
    let case = |number| {
        let targets = if number < off { "amd_linux, asan" } else { "" };
        format!("  Unit_{number}:\n    level: 2\n    disabled: [{targets}]\n")
    };
    format!("memory:\n{}", (0..4).map(case).collect::<String>())
}

fn log(job: usize) -> String {
    let line = |test| {
        let status = if test == job { "***Failed" } else { "   Passed" };
        format!("{test}/30 Test #{test}: Unit_Running{test} ...{status}    0.10 sec\n")
    };
    (1..=30).map(line).collect()
}

fn world() -> World {
    let repo = Repo::new();
    repo.write(FILE, catalog(1)).commit("2026-09-01", "Add the catalog");
    let head = repo.write(FILE, catalog(3)).commit("2026-10-01", "Turn more off (#7)");
    let github = GitHub::start(REPO, repo.publish().path());
    let unskip = Unskip::in_dir(repo.path())
        .with_settings(&(github.settings() + "ci: [{ workflows: [ci.yml] }]\n"))
        .with_variable(TOKEN_VARIABLE, TOKEN);
    for job in 1..=3 {
        let run = Run::push("ci.yml", "main", &head, &format!("2026-11-2{job}T10:00:00Z"));
        github.add_run(
            REPO,
            run.with(Job::new("Linux::release / Test hip-tests (shard 1/4) (gfx950)", &log(job))),
        );
        fs::write(repo.path().join(format!(".git/{job}.log")), log(job)).unwrap();
    }
    World { repo, github, unskip }
}

const IMPORT: [&str; 8] =
    ["import", ".git/1.log", ".git/2.log", ".git/3.log", "--target", "asan", "--at", "2026-11-30"];

/// Runs a command after a line of shell that limits it, such as `ulimit -f 100`.
pub fn run_limited(unskip: &Unskip, limits: &str, args: &[&str]) -> Output {
    let command = unskip.command(args);
    let output = Command::new("sh")
        .args(["-c", &format!("{limits} && exec \"$@\""), "sh"])
        .arg(command.get_program())
        .args(command.get_args())
        .current_dir(command.get_current_dir().unwrap())
        .env_clear()
        .envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))))
        .output()
        .unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    let code = output
        .status
        .code()
        .unwrap_or_else(|| panic!("{args:?} died: {}\n{stderr}", output.status));
    Output { code, stdout, stderr }
}

fn database_health(unskip: &Unskip) -> Value {
    let checks = unskip.rows(&["--offline", "doctor"]);
    checks.into_iter().find(|check| check["subject"] == "database").unwrap()["health"].clone()
}

#[test]
fn several_programs_writing_to_a_new_database_at_once_lose_nothing() {
    let World { unskip, repo: _repo, .. } = world();
    thread::scope(|scope| {
        for writer in 0..6 {
            let unskip = &unskip;
            scope.spawn(move || {
                unskip.ok(&[
                    "note",
                    "Unit_0",
                    "--target",
                    "asan",
                    "--reason",
                    &format!("note {writer}"),
                ])
            });
        }
    });
    assert_eq!(unskip.rows(&["show", "Unit_0"])[0]["decisions"].as_array().unwrap().len(), 6);
}
