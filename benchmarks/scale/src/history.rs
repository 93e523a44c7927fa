//! A seeded year of CI: 10,000 tests on 12 lanes, of whose attempts 0.5% fail.

use std::{fmt::Write, path::Path};

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use unskip_git::{FileEdit, Repository, ScriptedCommit};
use unskip_model::{Attempt, CommitId, Failure, Job, JobOrigin, Lane, Outcome, TestName, Time};

const TESTS: usize = 10_000;
const TARGETS: [&str; 3] = ["amd_linux", "amd_windows", "asan"];
const FAMILIES: [&str; 4] = ["gfx94X", "gfx950", "gfx110X", "gfx120X"];
const LANES: usize = TARGETS.len() * FAMILIES.len();
/// The first tests, which the catalog turns off on one target each as the year goes by.
const DISABLES: usize = 400;
/// One disable in so many is lifted after a month, is run by CI all the same, or has had a trial.
const ONE_LIFTED_IN: usize = 17;
const ONE_STILL_RUNNING_IN: usize = 101;
const ONE_TRIED_IN: usize = 19;
const TRIAL_JOBS: usize = 8;
const TRIAL_REPEATS: u32 = 20;
const YEAR_START: Time = Time::from_unix(1_767_225_600);
pub const YEAR_END: Time = YEAR_START.plus_days(365);

/// Failures are 0.2% from flaky tests, 0.25% from any test and 0.05% from outages.
const ONE_FLAKY_IN: usize = 50;
const FLAKE_RATE: f64 = 0.1;
const BACKGROUND_RATE: f64 = 0.0025;
const OUTAGE_CHANCE: f64 = 0.005;
const OUTAGE_RATE: f64 = 0.1;

pub fn name(test: usize) -> TestName {
    format!("Unit_hipModule{}_Positive_Case{test}", test % 97).into()
}

/// A round is one commit, tested once on every lane.
pub struct History {
    pub rounds: usize,
    shards: usize,
    names: Vec<TestName>,
    commits: Vec<CommitId>,
}

impl History {
    pub fn create(dir: &Path, attempts: usize, shards: usize) -> unskip_git::Result<Self> {
        let (rounds, names) = (attempts.div_ceil(LANES * TESTS), (0..TESTS).map(name).collect());
        let mut history = Self { rounds, shards, names, commits: Vec::new() };
        // Disabled tests make no attempts, and a few more rounds make up for them.
        history.rounds += rounds * DISABLES / TESTS / TARGETS.len() + 2;
        let script: Vec<_> = (0..history.rounds).map(|round| history.commit(round)).collect();
        history.commits = Repository::init(dir, &"main".into())?.import(&script)?;
        Ok(history)
    }

    fn time(&self, round: usize) -> Time {
        let year = YEAR_END.unix() - YEAR_START.unix();
        YEAR_START.plus_seconds(year * round as i64 / self.rounds as i64)
    }

    fn disabled_on(&self, test: usize, round: usize) -> Option<&'static str> {
        let disabled_by = |round: usize| test < DISABLES * round / self.rounds;
        let month_ago = round.saturating_sub(self.rounds / 12);
        let is_lifted = test % ONE_LIFTED_IN == 1 && disabled_by(month_ago);
        (disabled_by(round) && !is_lifted).then(|| TARGETS[test % TARGETS.len()])
    }

    fn runs(&self, test: usize, round: usize, target: &str) -> bool {
        test % ONE_STILL_RUNNING_IN == 2 || self.disabled_on(test, round) != Some(target)
    }

    /// Clean local jobs in the last weeks of the year.
    pub fn trials(&self) -> impl Iterator<Item = (Job, Vec<Attempt>)> {
        let tried = (3..DISABLES).step_by(ONE_TRIED_IN);
        tried.flat_map(|test| (0..TRIAL_JOBS).map(move |job| (test, job))).map(|(test, number)| {
            let mut random = ChaCha8Rng::seed_from_u64((test * TRIAL_JOBS + number) as u64);
            let lane = test % TARGETS.len() * FAMILIES.len();
            let job = Job {
                key: format!("local:{test}:{number}").into(),
                origin: JobOrigin::Local,
                started_at: YEAR_END.plus_seconds(-random.random_range(1..14 * 86_400)),
                commit: None,
                ..self.job(self.rounds - 1, lane, 0, &mut random)
            };
            let pass = Attempt::new(self.names[test].clone(), Outcome::Pass);
            (job, (1..=TRIAL_REPEATS).map(|attempt| Attempt { attempt, ..pass.clone() }).collect())
        })
    }

    fn commit(&self, round: usize) -> ScriptedCommit {
        let mut catalog = "memory:\n".to_owned();
        for (test, name) in self.names.iter().enumerate().take(DISABLES) {
            let target = self.disabled_on(test, round).unwrap_or_default();
            let _ = writeln!(
                catalog,
                "  {name}:\n    # SWDEV-{}\n    disabled: [{target}]",
                400_000 + test
            );
        }
        let edits = vec![FileEdit::write("catch/config/configs/unit/memory.yaml", catalog)];
        let (author, message) = ("dev-1".to_owned(), format!("Change {round}"));
        ScriptedCommit { at: self.time(round), author, message, edits }
    }

    /// Tests are dealt to shards afresh in every round, which is the worst case for compression.
    pub fn jobs(&self, round: usize) -> impl Iterator<Item = (Job, Vec<Attempt>)> {
        let mut random = ChaCha8Rng::seed_from_u64(round as u64);
        let mut tests: Vec<usize> = (0..TESTS).collect();
        tests.shuffle(&mut random);
        (0..LANES * self.shards).map(move |number| {
            let (lane, shard) = (number / self.shards, number % self.shards);
            let job = self.job(round, lane, shard, &mut random);
            let target = TARGETS[lane / FAMILIES.len()];
            let outage_rate = if random.random_bool(OUTAGE_CHANCE) { OUTAGE_RATE } else { 0.0 };
            let attempts = (tests.iter().skip(shard).step_by(self.shards))
                .filter(|&&test| self.runs(test, round, target))
                .map(|&test| self.attempt(test, outage_rate, &mut random));
            (job, attempts.collect())
        })
    }

    fn job(&self, round: usize, lane: usize, shard: usize, random: &mut ChaCha8Rng) -> Job {
        let (target, family) = (TARGETS[lane / FAMILIES.len()], FAMILIES[lane % FAMILIES.len()]);
        let id = (round * LANES + lane) * self.shards + shard;
        let started_at = self.time(round).plus_seconds(random.random_range(600..3_600));
        Job {
            name: format!(
                "{target} / Test hip-tests (shard {}/{}) ({family})",
                shard + 1,
                self.shards
            ),
            lane: Some(Lane { target: target.into(), family: Some(family.into()), backend: None }),
            commit: Some(self.commits[round].clone()),
            url: Some(format!("https://github.example/example/hip/actions/runs/{round}/job/{id}")),
            runner: Some(format!("{family}-runner-{}", random.random_range(0..20))),
            labels: vec![format!("{family}-pool-{}", random.random_range(0..2))],
            gpus: vec![family.to_owned()],
            ..Job::new(format!("github:example/hip:{id}"), JobOrigin::Ci, "main".into(), started_at)
        }
    }

    fn attempt(&self, test: usize, outage_rate: f64, random: &mut ChaCha8Rng) -> Attempt {
        let flake_rate = if test.is_multiple_of(ONE_FLAKY_IN) { FLAKE_RATE } else { 0.0 };
        let fails = random.random_bool(BACKGROUND_RATE + flake_rate + outage_rate);
        let outcome = if fails { Outcome::Fail } else { Outcome::Pass };
        Attempt {
            duration_ms: Some(random.random_range(10..2_000)),
            failure: fails.then(|| self.failure(test, random)),
            ..Attempt::new(self.names[test].clone(), outcome)
        }
    }

    /// About 1.5 kB of Catch2's output, never the same twice.
    fn failure(&self, test: usize, random: &mut ChaCha8Rng) -> Failure {
        let assertion = format!("REQUIRE( result_{} == expected )", test % 500);
        let (name, seed) = (&self.names[test], random.random::<u32>());
        let mut excerpt = format!("Filters: \"{name}\"\nRandomness seeded to: {seed}\n");
        for _ in 0..7 {
            let (line, left, right): (u8, u32, u32) = random.random();
            let _ = writeln!(
                excerpt,
                "/src/projects/hip-tests/catch/unit/memory/{name}.cc:{line}: FAILED:\n  {assertion}\n\
                 with expansion:\n  0x7f{left:08x} == 0x7f{right:08x}\n"
            );
        }
        Failure { excerpt, signature: assertion }
    }
}
