//! A snapshot must never say what working everything out afresh would not.

use std::{fs, path::Path};

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};
use rusqlite::Connection;
use serde_json::{Value, json};
use unskip_engine::{
    OpenOptions, Project, Task,
    actions::decide::{self, Overruling},
    sources::{history, ingest},
    views::{board, watch},
};
use unskip_model::{Action, Attempt, Failure, Job, JobOrigin, Outcome, Target, Time};
use unskip_testkit::repo::Repo;

use crate::support::Setup;

const TESTS: [&str; 4] = ["Unit_A", "Unit_B", "Unit_C", "Unit_D"];
const TARGETS: [&str; 2] = ["amd_linux", "amd_windows"];
const HOUR: i64 = 3_600;
const SNAPSHOTS: &str = "name GLOB 'results.snapshot/*'";

/// A project in which proofs complete, lapse and hold within days.
struct World {
    repo: Repo,
    setup: Setup,
    project: Project,
    now: Time,
    off: [bool; TESTS.len()],
    jobs: Vec<Job>,
}

impl World {
    fn new() -> Self {
        let (repo, setup) = (Repo::new(), Setup::new());
        repo.write("catch/config/configs/definitions.yaml", "level_2: &level_2\n  level: 2\n");
        repo.commit("2026-01-01", "Start");
        let (project, now) = (setup.open(repo.path()), "2026-01-02".parse().unwrap());
        let mut world = Self { repo, setup, project, now, off: [true; _], jobs: Vec::new() };
        world.set_lapse(1);
        world.commit();
        world.off[0] = false;
        world.wait(30 * HOUR);
        world.commit();
        world
    }

    fn set_lapse(&mut self, days: u32) {
        let proof = format!("{{confidence: 0.2, lapse_days: {days}}}");
        let watch = "{days: 1, missing_after_days: 1, missing_after_jobs: 2}";
        let settings = format!("rules: {{proof: {proof}, watch: {watch}}}");
        fs::write(self.setup.home.path().join("unskip.yaml"), settings).unwrap();
        self.wait(1);
    }

    fn wait(&mut self, seconds: i64) {
        self.now = self.now.plus_seconds(seconds);
        self.setup.set_time(&self.now.to_string());
        self.project = self.setup.open(self.repo.path());
    }

    fn commit(&mut self) {
        let mut text = format!("# {}\nmath:\n", self.now);
        for (test, off) in TESTS.iter().zip(self.off) {
            let targets = if off { TARGETS.join(", ") } else { String::new() };
            text += &format!("  {test}:\n    level: 2\n    disabled: [{targets}]\n");
        }
        self.repo.write("catch/config/configs/unit/math.yaml", text);
        self.repo.commit(&self.now.to_string(), "Edit");
        history::refresh(&self.project, &Task::silent()).unwrap();
        self.wait(60);
    }

    fn job(&self, target: &str) -> Job {
        let key = format!("job-{}", self.jobs.len());
        Job {
            lane: Some(Target::from(target).into()),
            commit: Some(self.repo.head().into()),
            runner: Some(key.clone()),
            ..Job::new(key, JobOrigin::Ci, "main".into(), self.now)
        }
    }

    fn record(&mut self, job: Job, attempts: &[Attempt]) {
        ingest::record(&self.project, &job, attempts).unwrap();
        self.jobs.push(job);
    }

    fn step(&mut self, random: &mut ChaCha8Rng) {
        let earlier = self.jobs.choose(random).cloned();
        match (random.random_range(0..20), earlier) {
            (0, _) => {
                self.off[random.random_range(0..TESTS.len())] ^= true;
                self.commit();
            }
            (1, _) => self.set_lapse(random.random_range(1..3)),
            (2, Some(job)) => {
                let actions =
                    [Action::FixLanded, Action::CertainFailure, Action::Excuse { job: job.key }];
                let rows = board::load(&self.project, None).unwrap().disables;
                let keys = Vec::from_iter(rows.iter().map(|row| row.key()));
                decide::decide(&self.project, &keys, actions.choose(random).unwrap(), "why")
                    .unwrap();
            }
            (3, Some(job)) => {
                let (tests, set_aside, reason) =
                    (Vec::new(), random.random_bool(0.8), "why".into());
                // It is refused if nothing failed in the job.
                let ruling = Overruling { job: job.key, tests, set_aside, reason };
                decide::overrule(&self.project, &ruling).ok();
            }
            (4, Some(job)) => {
                let read_again = Job { reader_version: job.reader_version + 1, ..job };
                self.record(read_again, &attempts(random));
            }
            (5..12, _) => self.wait(random.random_range(HOUR..8 * HOUR)),
            _ => self.record(self.job(TARGETS.choose(random).unwrap()), &attempts(random)),
        }
    }

    /// The views of a copy of the database that has no snapshot.
    fn recomputed(&self) -> Value {
        let folder = tempfile::tempdir().unwrap();
        let copy = folder.path().join("copy.db");
        sql(self.project.database(), &format!("VACUUM INTO '{}'", copy.display()));
        sql(&copy, &format!("DELETE FROM document WHERE {SNAPSHOTS}"));
        let options = OpenOptions {
            dir: self.repo.path().to_owned(),
            config: Some(self.setup.home.path().join("unskip.yaml")),
            database: Some(copy),
            offline: true,
            brief: true,
        };
        views(&unskip_engine::open(&options, self.setup.env.clone()).unwrap())
    }
}

fn attempts(random: &mut ChaCha8Rng) -> Vec<Attempt> {
    let failure = Some(Failure { excerpt: "wrong".to_owned(), signature: "wrong".to_owned() });
    let attempt = |test| match random.random_range(0..10) {
        0 => Some(Attempt { failure: failure.clone(), ..Attempt::new(test, Outcome::Fail) }),
        1..6 => Some(Attempt::new(test, Outcome::Pass)),
        _ => None,
    };
    TESTS.into_iter().filter_map(attempt).collect()
}

fn sql(database: &Path, statement: &str) {
    Connection::open(database).unwrap().execute_batch(statement).unwrap();
}

fn views(project: &Project) -> Value {
    let rows = board::load(project, None).unwrap().disables;
    json!({ "rows": rows, "watch": watch::rows(project, None).unwrap() })
}

#[test]
fn cached_always_equals_recomputed() {
    let seeds = std::env::var("UNSKIP_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let (mut world, mut random) = (World::new(), ChaCha8Rng::seed_from_u64(seed));
        for step in 0..50 {
            world.step(&mut random);
            assert_eq!(views(&world.project), world.recomputed(), "seed {seed}, step {step}");
        }
    }
}

#[test]
fn a_proof_lapses_in_the_middle_of_a_day() {
    let mut world = World::new();
    for _ in 0..6 {
        world.record(world.job("amd_linux"), &[Attempt::new("Unit_B", Outcome::Pass)]);
    }
    let is_proven = |world: &World| {
        board::load(&world.project, None).unwrap().disables.iter().any(|row| row.proof.complete)
    };
    world.wait(23 * HOUR);
    assert!(is_proven(&world));
    world.wait(2 * HOUR);
    assert!(!is_proven(&world));
}

#[test]
fn a_new_job_updates_only_what_it_touches() {
    let mut world = World::new();
    let passes = TESTS.map(|test| Attempt::new(test, Outcome::Pass));
    for target in TARGETS {
        world.record(world.job(target), &passes);
    }
    views(&world.project);
    // A mark on each stored proof shows which ones are worked out again.
    let marked = r#"replace(body, '"summary":"', '"summary":"KEPT ')"#;
    sql(
        world.project.database(),
        &format!("UPDATE document SET body = {marked} WHERE {SNAPSHOTS}"),
    );

    world.record(world.job("amd_windows"), &passes[2..3]);
    let mut rows = board::load(&world.project, None).unwrap().disables;
    rows.retain(|row| !row.proof.summary.starts_with("KEPT"));
    let updated = Vec::from_iter(rows.iter().map(|row| (&*row.test, &*row.target, row.proof.jobs)));
    assert_eq!(updated, [("Unit_C", "amd_windows", 2)]);
}
