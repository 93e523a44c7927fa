//! How a test fails, and since when: what `diagnose` and `bisect` find out.

use std::{fmt, path::PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Commit, CommitId, Target, TestName, Time, wording::list};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Finding {
    Passes,
    AlwaysFails,
    Flaky,
    OrderDependent,
    FailsUnderLoad,
    Hangs,
    Skips,
    CannotStart,
}

/// What runs with a test.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunWith {
    Alone,
    /// These tests run first: in its process, unless each test has a process of its own.
    After(Vec<TestName>),
    /// Other processes use the same GPU meanwhile.
    Load,
}

/// Scripts depend on the first five names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Diagnosed {
    pub test: TestName,
    pub finding: Finding,
    /// By attempt, from 0 to 1, where `command` runs it. Absent if it never ran.
    pub rate: Option<f64>,
    pub polluters: Vec<TestName>,
    /// It needs no Unskip.
    pub command: String,
    pub target: Target,
    /// The rate's 95% interval.
    pub interval: Option<[f64; 2]>,
    pub why: String,
    /// Its attempts in all jobs.
    pub runs: u32,
    /// Of a failure.
    pub output: Option<String>,
    pub stacks: Option<String>,
    pub missing: Vec<MissingLibrary>,
    /// With its GPUs.
    pub machine: String,
    pub at: Time,
}

/// Scripts depend on the first four names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bisected {
    /// Absent if it is undetermined.
    pub commit: Option<CommitId>,
    /// The commits that are still possible, oldest first.
    pub range: Vec<CommitId>,
    /// That the first bad commit is in `range`.
    pub confidence: f64,
    /// Its attempts on this machine.
    pub runs: u32,
    pub test: TestName,
    pub target: Target,
    pub why: String,
    pub builds: u32,
    /// Those of `range`, with their authors.
    pub commits: Vec<Commit>,
    pub skipped: Vec<Skipped>,
    pub at: Time,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    pub commit: CommitId,
    pub why: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MissingLibrary {
    pub name: String,
    /// The program, or a library of it.
    pub needed_by: PathBuf,
    /// In the loader's order.
    pub searched: Vec<PathBuf>,
    pub in_ctest: InCtest,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InCtest {
    /// The variables or the working folder that CTest gives the program lead to this file.
    Found(PathBuf),
    AlsoMissing,
    /// No CTest folder above the program runs it.
    NoTest,
}

impl fmt::Display for MissingLibrary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, needed_by, searched, in_ctest } = self;
        let needed_by = needed_by.file_name().unwrap_or_default().display();
        let searched = list(searched.iter().map(|folder| folder.display()));
        write!(f, "{needed_by} needs {name}, which is not in {searched}. ")?;
        match in_ctest {
            InCtest::Found(path) => {
                write!(f, "CTest's environment would find it, at {}.", path.display())
            }
            InCtest::AlsoMissing => f.write_str("CTest's environment does not find it either."),
            InCtest::NoTest => f.write_str("No CTest folder above the program runs it."),
        }
    }
}
