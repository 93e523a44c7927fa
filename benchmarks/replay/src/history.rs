//! A history file, as the jobs of its lanes.

use std::{
    collections::{BTreeMap, HashMap},
    fs::File,
    path::Path,
};

use flate2::read::MultiGzDecoder;
use roaring::RoaringBitmap;
use serde::Deserialize;
use unskip_model::{CommitId, Time};
use unskip_triage::states::{Attempts, Bits, LaneJob, Mark, StateRules, TestId, Timeline};

use crate::Result;

/// How many of a test's later runs show whether it fails again.
pub const HORIZON: usize = 20;

pub struct Lane {
    /// In order of time. A job's id is its place here.
    pub jobs: Vec<LaneJob>,
    /// Each test's runs, oldest first, without the failures of outages.
    pub runs: BTreeMap<TestId, Vec<Outcome>>,
}

#[derive(Clone, Copy)]
pub struct Outcome {
    pub job: usize,
    pub failed: bool,
}

#[derive(Deserialize)]
struct Row {
    test: String,
    system: String,
    time: Time,
    outcome: Ending,
    /// Stands for the commit.
    cycle: Option<String>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Ending {
    Pass,
    Fail,
}

type Results = BTreeMap<TestId, Attempts>;

/// The rows of one system, time and cycle are one job.
pub fn read(path: &Path, rules: &StateRules) -> Result<Vec<Lane>> {
    let mut ids = HashMap::new();
    let mut lanes = BTreeMap::<String, BTreeMap<(Time, Option<String>), Results>>::new();
    for row in csv::Reader::from_reader(MultiGzDecoder::new(File::open(path)?)).deserialize() {
        let Row { test, system, time, outcome, cycle } = row?;
        let next = ids.len() as TestId;
        let test = *ids.entry(test).or_insert(next);
        let job = lanes.entry(system).or_default().entry((time, cycle)).or_default();
        *job.entry(test).or_default() += Attempts::one(outcome == Ending::Fail);
    }
    let lane = |jobs: BTreeMap<(Time, Option<String>), Results>| {
        let jobs = (0..).zip(jobs).map(|(id, ((at, cycle), results))| job(id, at, cycle, results));
        Lane::new(jobs.collect(), rules)
    };
    Ok(lanes.into_values().map(lane).collect())
}

fn job(id: i64, started_at: Time, cycle: Option<String>, results: Results) -> LaneJob {
    let mut job = LaneJob { commit: cycle.map(CommitId::from), ..LaneJob::new(id, started_at) };
    for (test, attempts) in results {
        match attempts.failed {
            0 => job.passed.insert(test),
            all if all == attempts.total => job.failed.extend([test]),
            _ => job.mixed.extend([test]),
        }
        if attempts.total > 1 {
            job.repeats.insert(test, attempts);
        }
    }
    job
}

impl Lane {
    pub fn new(jobs: Vec<LaneJob>, rules: &StateRules) -> Self {
        let whole = StateRules { window: u32::MAX, ..rules.clone() };
        let timeline = Timeline::new(jobs.clone(), &whole);
        let mut runs = BTreeMap::new();
        for (test, window) in timeline.windows(&tests_of(&jobs)) {
            let own = window.iter().filter(|run| run.mark != Mark::SetAside);
            let mut outcomes = Vec::from_iter(own.map(|run| Outcome {
                job: timeline.job(run.job).id as usize,
                failed: run.mark.is_failure(),
            }));
            outcomes.sort_by_key(|outcome| outcome.job);
            runs.insert(test, outcomes);
        }
        Self { jobs, runs }
    }

    /// Up to `count` of a test's runs, from job `first` on.
    pub fn runs_from(&self, test: TestId, first: usize, count: usize) -> &[Outcome] {
        let runs = &self.runs[&test];
        let later = &runs[runs.partition_point(|outcome| outcome.job < first)..];
        &later[..later.len().min(count)]
    }
}

pub fn tests_of(jobs: &[LaneJob]) -> RoaringBitmap {
    let mut passed = Bits::default();
    jobs.iter().for_each(|job| passed.add_all(&job.passed));
    jobs.iter().fold(passed.iter().collect(), |all, job| all | &job.failed | &job.mixed)
}
