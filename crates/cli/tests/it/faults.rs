//! Commands are killed at seeded points, and run again. Nothing may be lost or done twice.

#![cfg(unix)]

use std::{
    fs,
    os::unix::process::CommandExt,
    process::Stdio,
    thread,
    time::{Duration, Instant},
};

use nix::{sys::signal::killpg, unistd::Pid};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use serde_json::{Value, json};
use unskip_testkit::{
    github::{GitHub, Job, Run, TOKEN, TOKEN_VARIABLE},
    repo::Repo,
};

use crate::support::Unskip;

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

/// `finish` runs after each kill, and returns the state that must match an undisturbed run's.
fn survives_kills(seed: u64, args: &[&str], finish: impl Fn(&World) -> Value) {
    let undisturbed = world();
    let started = Instant::now();
    undisturbed.unskip.ok(args);
    let (span, expected) = (started.elapsed(), finish(&undisturbed));

    let mut random = ChaCha8Rng::seed_from_u64(seed);
    for _ in 0..kills() {
        let (world, point) = (world(), random.random::<f64>());
        kill_after(&world.unskip, args, span.mul_f64(point));
        assert_eq!(finish(&world), expected, "killed {point:.3} of the way through {args:?}");
    }
}

/// For each command. `UNSKIP_KILLS=40` gives a thorough run of some minutes.
fn kills() -> usize {
    std::env::var("UNSKIP_KILLS").map_or(5, |number| number.parse().unwrap())
}

fn kill_after(unskip: &Unskip, args: &[&str], delay: Duration) {
    let mut command = unskip.command(args);
    let mut child =
        command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    thread::sleep(delay);
    child.kill().unwrap();
    child.wait().unwrap();

    // A git that it started may still be finishing.
    let group = Pid::from_raw(child.id().cast_signed());
    for _ in 0..200 {
        if killpg(group, None).is_err() {
            break;
        }
        thread::sleep(Duration::from_millis(10));
    }
}

fn database_health(unskip: &Unskip) -> Value {
    let checks = unskip.rows(&["--offline", "doctor"]);
    checks.into_iter().find(|check| check["subject"] == "database").unwrap()["health"].clone()
}

#[test]
fn making_the_schema() {
    let args = ["--offline", "tests"];
    survives_kills(1, &args, |World { unskip, .. }| {
        json!([unskip.rows(&args), database_health(unskip)])
    });
}

#[test]
fn sync() {
    survives_kills(2, &["sync"], |World { unskip, .. }| {
        unskip.ok(&["sync"]);
        json!([unskip.ok(&["list"]), unskip.rows(&["tests"]), database_health(unskip)])
    });
}

#[test]
fn import() {
    let args = [
        "import",
        ".git/1.log",
        ".git/2.log",
        ".git/3.log",
        "--target",
        "asan",
        "--at",
        "2026-11-30",
    ];
    survives_kills(3, &args, |World { unskip, .. }| {
        unskip.ok(&args);
        json!([unskip.rows(&["tests"]), database_health(unskip)])
    });
}

#[test]
fn an_edit_of_the_work_tree() {
    let args = ["enable", "Unit_0", "Unit_2", "--target", "asan", "--write"];
    survives_kills(4, &args, |World { unskip, repo, .. }| {
        if repo.read(FILE) == catalog(3) {
            unskip.ok(&args);
        }
        json!(repo.read(FILE))
    });
}

#[test]
fn opening_a_pull_request() {
    let args = ["enable", "Unit_1", "--target", "amd_linux", "--pr"];
    survives_kills(5, &args, |World { unskip, repo, github }| {
        unskip.ok(&args);
        let pulls: Vec<_> =
            github.pulls().into_iter().map(|pull| (pull.title, pull.body)).collect();
        let branches = repo.git(&["ls-remote", "--heads", "origin"]).lines().count();
        json!([pulls, branches, repo.git(&["status", "--porcelain"])])
    });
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
