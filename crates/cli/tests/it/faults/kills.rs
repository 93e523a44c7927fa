//! Commands are killed at seeded points, and run again. Nothing may be lost or done twice.

use std::{
    fs,
    os::unix::process::CommandExt,
    path::Path,
    process::Stdio,
    thread,
    time::{Duration, Instant},
};

use nix::{sys::signal::killpg, unistd::Pid};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use rusqlite::Connection;
use serde_json::{Value, json};

use super::{FILE, IMPORT, World, catalog, database_health, world};
use crate::support::Unskip;

/// `finish` runs after each kill, and returns the state that must match an undisturbed run's.
fn survives_kills(
    seed: u64,
    start: fn() -> World,
    args: &[&str],
    finish: impl Fn(&World) -> Value,
) {
    let undisturbed = start();
    let started = Instant::now();
    undisturbed.unskip.ok(args);
    let (mut span, expected) = (started.elapsed(), finish(&undisturbed));

    let mut random = ChaCha8Rng::seed_from_u64(seed);
    for _ in 0..kills() {
        let (mut world, point) = (start(), random.random::<f64>());
        // One that ends first is no kill, and shows that the machine has become faster.
        while !kill_after(&world.unskip, args, span.mul_f64(point)) {
            (world, span) = (start(), span.mul_f64(0.9));
        }
        assert_eq!(finish(&world), expected, "killed {point:.3} of the way through {args:?}");
    }
}

/// For each command. `UNSKIP_KILLS=40` gives a thorough run of some minutes.
fn kills() -> usize {
    std::env::var("UNSKIP_KILLS").map_or(5, |number| number.parse().unwrap())
}

/// Says whether the command was still running.
fn kill_after(unskip: &Unskip, args: &[&str], delay: Duration) -> bool {
    let mut command = unskip.command(args);
    let mut child =
        command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    thread::sleep(delay);
    child.kill().unwrap();
    let status = child.wait().unwrap();

    // A git that it started may still be finishing.
    let group = Pid::from_raw(child.id().cast_signed());
    for _ in 0..200 {
        if killpg(group, None).is_err() {
            break;
        }
        thread::sleep(Duration::from_millis(10));
    }
    status.code().is_none()
}

const OLD_DATABASE: &str = ".git/old/unskip.db";

/// It has enough decisions for its backup and upgrade to be most of the command's time.
fn world_with_first_format() -> World {
    let world = world();
    let path = world.repo.path().join(OLD_DATABASE);
    fs::create_dir(path.parent().unwrap()).unwrap();
    let contents = "
        WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n LIMIT 5000)
        INSERT INTO decision SELECT i, i, 'triager', 'old', 'hip-tests', 'Unit_' || i, 'asan',
            '{\"kind\":\"note\"}', hex(zeroblob(200)) FROM n;
        PRAGMA application_id = 0x556e736b; PRAGMA user_version = 1; PRAGMA journal_mode = WAL;";
    let schema = include_str!("../../../../../migrations/01-project.sql");
    Connection::open(path).unwrap().execute_batch(&[schema, contents].concat()).unwrap();
    world
}

/// Its format, its soundness and its number of decisions.
fn summary(database: &Path) -> (u32, String, u32) {
    let sql = "SELECT user_version, integrity_check, (SELECT count(*) FROM decision)
               FROM pragma_user_version, pragma_integrity_check";
    Connection::open(database).unwrap().query_one(sql, [], |row| row.try_into()).unwrap()
}

#[test]
fn a_migration() {
    let args = ["--offline", "--db", OLD_DATABASE, "jobs"];
    survives_kills(1, world_with_first_format, &args, |World { unskip, repo, .. }| {
        unskip.ok(&args);
        let database = repo.path().join(OLD_DATABASE);
        assert_eq!(summary(&database.with_extension("db.format-1")), (1, "ok".into(), 5000));
        let files = fs::read_dir(database.parent().unwrap()).unwrap().count();
        json!([summary(&database), files])
    });
}

#[test]
fn a_first_sync() {
    survives_kills(2, world, &["sync"], |World { unskip, .. }| {
        unskip.ok(&["sync"]);
        json!([unskip.ok(&["list"]), unskip.rows(&["tests"]), database_health(unskip)])
    });
}

#[test]
fn an_import() {
    survives_kills(3, world, &IMPORT, |World { unskip, .. }| {
        unskip.ok(&IMPORT);
        json!([unskip.rows(&["tests"]), database_health(unskip)])
    });
}

const GROUPS: [&str; 6] = ["event", "graph", "memory", "module", "stream", "texture"];

fn world_with_a_test_in_each_group() -> World {
    let world = world();
    for group in GROUPS {
        let text = catalog(1).replace("memory", group).replace("Unit_", &format!("{group}_"));
        world.repo.write(&FILE.replace("memory", group), text);
    }
    world.repo.commit("2026-10-02", "Add more groups");
    world
}

#[test]
fn an_edit_of_several_files() {
    let tests = GROUPS.map(|group| format!("{group}_0")).join(" ");
    let line = format!("--offline enable {tests} --target asan --write");
    let args: Vec<_> = line.split(' ').collect();
    survives_kills(4, world_with_a_test_in_each_group, &args, |World { unskip, repo, .. }| {
        let again = unskip.run(&args);
        assert!(again.code == 0 || again.stderr.contains("is not disabled on asan"), "{again:?}");
        json!([repo.git(&["diff"]), repo.git(&["status", "--porcelain"])])
    });
}

#[test]
fn opening_a_pull_request() {
    let args = ["enable", "Unit_1", "--target", "amd_linux", "--pr"];
    survives_kills(5, world, &args, |World { unskip, repo, github }| {
        unskip.ok(&args);
        let pulls: Vec<_> =
            github.pulls().into_iter().map(|pull| (pull.title, pull.body)).collect();
        let branches = repo.git(&["ls-remote", "--heads", "origin"]).lines().count();
        json!([pulls, branches, repo.git(&["status", "--porcelain"])])
    });
}
