//! What a trial is asked to do, and what it is given to do it with.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    time::Duration,
};

use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use ts_rs::TS;
use unskip_model::{Attempt, Target, TestName, diagnosis::RunWith};

use crate::{Error, Result, RunSettings, Scripts, Variables};

const MAX_REPEAT: u32 = 100_000;
const MAX_TIMEOUT_SECONDS: f64 = 7.0 * 86_400.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "RunRequest")]
pub struct Request {
    /// Names, globs or regular expressions. A template's name stands for all of its instances.
    pub tests: Vec<TestName>,
    pub target: Target,
    pub source: Source,
    pub repeat: u32,
    pub timeout_seconds: Option<f64>,
    /// A test's first failure ends its repeats. A timeout always does.
    pub stop_on_failure: bool,
    /// Positions among the visible GPUs. If empty, those that suit the target.
    pub gpus: Vec<usize>,
    /// Each attempt runs the tests that precede its own first, in the same process.
    #[serde(default)]
    pub in_suite: bool,
    /// Given to the tests, on top of those that they inherit.
    #[serde(default)]
    pub variables: BTreeMap<String, String>,
    /// No attempt starts once the earlier ones have taken this long together.
    #[serde(default)]
    #[ts(optional = nullable)]
    pub budget_seconds: Option<f64>,
    /// A name that no program lists gets a warning, and the others run.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub skip_unknown: bool,
    #[serde(default)]
    #[ts(skip)]
    pub probe: Option<Probe>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "RunSource")]
pub enum Source {
    /// Catch2 or GoogleTest programs, pytest's or lit's tests, folders to search for any of those, and
    /// the pytest, lit or Python to use.
    Binaries {
        paths: Vec<PathBuf>,
    },
    Ctest {
        dir: PathBuf,
        configuration: Option<String>,
    },
}

/// What a job of a diagnosis asks for besides.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    /// In a job that is in suite, the whole suite comes first whatever this says.
    pub run_with: RunWith,
    /// Lowers a test's usual time limit. The request's own timeout outranks it.
    pub hang_limit: Duration,
}

impl Source {
    /// Every path that it names.
    pub fn paths_mut(&mut self) -> &mut [PathBuf] {
        match self {
            Self::Binaries { paths } => paths,
            Self::Ctest { dir, .. } => std::slice::from_mut(dir),
        }
    }

    /// Its programs and their folders, where it names any.
    pub(crate) fn programs(&self) -> &[PathBuf] {
        if let Self::Binaries { paths } = self { paths } else { &[] }
    }
}

pub struct Context<'a> {
    pub settings: &'a RunSettings,
    pub variables: Variables,
    /// Tags and labels of tests that need every GPU.
    pub multi_gpu_tags: &'a [String],
    /// Cases that the catalog tags so.
    pub multi_gpu_cases: BTreeSet<String>,
    pub scripts: Scripts<'a>,
    pub cancellation: CancellationToken,
    pub listener: &'a dyn Fn(Update),
}

/// What a trial tells as it goes.
#[derive(Debug, Clone, Copy)]
pub enum Update<'a> {
    Warning(&'a str),
    Started { test: &'a TestName, done: u64, total: u64 },
    Output { test: &'a TestName, line: &'a str },
    Finished(&'a Attempt),
}

impl Request {
    /// One attempt of each test.
    pub fn new(tests: Vec<TestName>, target: Target, source: Source) -> Self {
        Self {
            tests,
            target,
            source,
            repeat: 1,
            timeout_seconds: None,
            stop_on_failure: false,
            gpus: Vec::new(),
            in_suite: false,
            variables: BTreeMap::new(),
            budget_seconds: None,
            skip_unknown: false,
            probe: None,
        }
    }

    /// Whether it has to know which tests share a process with its own.
    pub fn needs_neighbours(&self) -> bool {
        self.in_suite || self.probe.is_some()
    }

    pub(crate) fn check(&self) -> Result<()> {
        let timeout_fits = |seconds: f64| seconds > 0.0 && seconds <= MAX_TIMEOUT_SECONDS;
        let why = if self.tests.is_empty() || self.tests.iter().any(|test| test.is_empty()) {
            "name the tests to run".to_owned()
        } else if self.target.is_empty() {
            "name the target that this machine stands for".to_owned()
        } else if !(1..=MAX_REPEAT).contains(&self.repeat) {
            format!("the number of repeats must be from 1 to {MAX_REPEAT}")
        } else if !self.timeout_seconds.is_none_or(timeout_fits) {
            format!("the timeout must be above 0 and at most {MAX_TIMEOUT_SECONDS} seconds")
        } else {
            return Ok(());
        };
        Err(Error::Limit(why))
    }

    pub(crate) fn timeout(&self) -> Option<Duration> {
        self.timeout_seconds.map(Duration::from_secs_f64)
    }
}
