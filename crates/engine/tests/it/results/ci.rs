//! A repository with no catalog, and jobs written as patterns.

use unskip_engine::{
    Project,
    sources::ingest,
    views::results::{self, TestFilter, TestRow},
};
use unskip_model::{Attempt, Failure, Job, JobOrigin, Outcome, Target, Time};
use unskip_testkit::repo::Repo;

use crate::support::Setup;

pub struct Ci {
    pub repo: Repo,
    pub setup: Setup,
    pub project: Project,
}

impl Ci {
    pub fn new() -> Self {
        let (repo, setup) = (Repo::new(), Setup::new());
        repo.write("README", "").commit("2026-01-01", "Start");
        let project = setup.open(repo.path());
        Self { repo, setup, project }
    }

    pub fn commit(&self, number: usize) -> String {
        self.repo.write("code", number.to_string()).commit("2026-01-02", "Change")
    }

    pub fn record(&self, job: &Job, attempts: &[Attempt]) {
        ingest::record(&self.project, job, attempts).unwrap();
    }

    /// A job for each letter: `.` passes `test`, and `F` fails it.
    pub fn history(&self, test: &str, pattern: &str, adjust: impl Fn(&mut Job, usize)) {
        for (hour, letter) in pattern.chars().enumerate() {
            let mut job = job(hour);
            adjust(&mut job, hour);
            job.key = format!("{test}/{:?}/{hour}", job.lane).into();
            self.record(&job, &[if letter == 'F' { fail(test, "1 != 2") } else { pass(test) }]);
        }
    }

    pub fn tests(&self) -> Vec<TestRow> {
        results::tests(&self.project, &TestFilter::default()).unwrap()
    }

    pub fn row(&self, test: &str) -> TestRow {
        self.tests().into_iter().find(|row| row.test == test).unwrap()
    }
}

pub fn job(hour: usize) -> Job {
    Job {
        name: "Test (shard 1/1)".to_owned(),
        lane: Some(Target::from("amd_linux").into()),
        url: Some(format!("https://ci.example/jobs/{hour}")),
        ..Job::new(
            format!("job-{hour}"),
            JobOrigin::Ci,
            "main".into(),
            "2026-11-01".parse::<Time>().unwrap().plus_seconds(hour as i64 * 3600),
        )
    }
}

pub fn pass(test: &str) -> Attempt {
    Attempt::new(test, Outcome::Pass)
}

pub fn fail(test: &str, output: &str) -> Attempt {
    let failure = Failure { excerpt: format!("FAILED:\n  {output}"), signature: output.to_owned() };
    Attempt { failure: Some(failure), ..Attempt::new(test, Outcome::Fail) }
}

/// Thirty tests, of which the first so many fail.
pub fn suite(failures: usize, output: &str) -> Vec<Attempt> {
    let attempt = |number| {
        let test = format!("T{number:02}");
        if number < failures { fail(&test, output) } else { pass(&test) }
    };
    (0..30).map(attempt).collect()
}
