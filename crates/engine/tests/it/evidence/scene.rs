//! A catalog of one test, and jobs to go with it.

use std::cell::Cell;

use unskip_engine::{
    Project, Task,
    evidence::{self, Evidence},
    sources::{decisions::DecisionLog, history, ingest, summaries},
};
use unskip_model::{Attempt, Disable, Failure, Job, JobOrigin, Outcome, Target};
use unskip_testkit::repo::Repo;

use crate::support::Setup;

pub struct Scene {
    pub repo: Repo,
    pub project: Project,
    jobs: Cell<u32>,
    _setup: Setup,
}

impl Scene {
    pub fn new() -> Self {
        let (repo, setup) = (Repo::new(), Setup::new());
        repo.write("catch/config/configs/definitions.yaml", "level_2: &level_2\n  level: 2\n");
        repo.commit("2026-01-01", "Start");
        Self { project: setup.open(repo.path()), repo, jobs: Cell::new(0), _setup: setup }
    }

    /// Commits a catalog in which `Unit_Add` is off on `targets`.
    pub fn off_on(&self, targets: &str, date: &str) -> String {
        let text = format!("math:\n  Unit_Add:\n    level: 2\n    disabled: [{targets}]\n");
        self.repo.write("catch/config/configs/unit/math.yaml", text).commit(date, "Edit")
    }

    /// Of the latest commit, on a machine of its own.
    pub fn job(&self, date: &str, attempts: &[Attempt], change: impl FnOnce(&mut Job)) {
        self.jobs.update(|jobs| jobs + 1);
        let mut job = Job {
            name: "Test".to_owned(),
            lane: Some(Target::from("amd_linux").into()),
            commit: Some(self.repo.head().into()),
            runner: Some(format!("machine-{}", self.jobs.get())),
            ..Job::new(
                format!("job-{}", self.jobs.get()),
                JobOrigin::Ci,
                "main".into(),
                date.parse().unwrap(),
            )
        };
        change(&mut job);
        ingest::record(&self.project, &job, attempts).unwrap();
    }

    pub fn disables(&self) -> Vec<Disable> {
        history::refresh(&self.project, &Task::silent()).unwrap();
        summaries::settle(&self.project, &Task::silent()).unwrap();
        history::disables(&self.project, self.project.branch()).unwrap()
    }

    pub fn evidence_of(&self, disables: &[Disable]) -> Vec<Evidence> {
        evidence::of(&self.project, disables, &DecisionLog::load(&self.project).unwrap()).unwrap()
    }

    /// By target.
    pub fn evidence(&self) -> Vec<Evidence> {
        self.evidence_of(&self.disables())
    }
}

pub fn pass() -> [Attempt; 1] {
    [Attempt::new("Unit_Add", Outcome::Pass)]
}

pub fn fail(text: &str) -> [Attempt; 1] {
    let failure = Some(Failure { excerpt: text.to_owned(), signature: text.to_owned() });
    [Attempt { failure, ..Attempt::new("Unit_Add", Outcome::Fail) }]
}

pub fn plain(_: &mut Job) {}

pub fn without_commit(job: &mut Job) {
    job.commit = None;
}

pub fn at(commit: &str) -> impl FnOnce(&mut Job) {
    move |job| job.commit = Some(commit.into())
}
