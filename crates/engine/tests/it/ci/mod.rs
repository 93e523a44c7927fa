//! Syncs against the stand-in, beside real repositories.

mod allowance;
mod copied_stages;
mod faults;
mod lanes;
mod provenance;
mod pulls;
mod sync;

use unskip_engine::{
    Project, Result, Task,
    sources::{ci, jobs},
};
use unskip_model::{Attempt, Job as StoredJob};
use unskip_testkit::{
    github::{GitHub, Issue, Job, Pull, Run, TOKEN, TOKEN_VARIABLE},
    repo::Repo,
};

use crate::support::Setup;

const REPO: &str = "ROCm/rocm-systems";
const WORKFLOW: &str = "therock-multi-arch-ci.yml";
const CATALOG: &str = "projects/hip-tests/catch/config/configs/unit/memory.yaml";
const ONE_SOURCE: &str = "ci:\n  - workflows: [therock-multi-arch-ci.yml]\n";

/// A checkout of one commit, and its GitHub.
struct World {
    work: Repo,
    bare: Repo,
    github: GitHub,
}

impl World {
    fn new() -> Self {
        let work = Repo::new();
        work.write(CATALOG, "memory:\n  Unit_A:\n    disabled: [amd_wsl]\n")
            .commit("2026-10-01", "Start");
        let bare = work.publish();
        let github = GitHub::start(REPO, bare.path());
        Self { work, bare, github }
    }

    /// With a database of its own. Indented settings go on with the section `github`.
    fn setup(&self, settings: &str) -> Setup {
        Setup::with_settings(&(self.github.settings() + settings))
            .with_variable(TOKEN_VARIABLE, TOKEN)
    }

    fn open(&self, setup: &Setup) -> Project {
        setup.open(self.work.path())
    }

    fn push(&self, at: &str) -> Run {
        Run::push(WORKFLOW, "main", &self.work.head(), at)
    }

    /// Opens a pull request that writes one file, and gives a run of it.
    fn pull_request(&self, number: u64, (path, text): (&str, &str), at: &str) -> Run {
        let (work, head) = (&self.work, format!("topic-{number}"));
        work.git(&["checkout", "-B", &head, "main"]);
        let commit = work.write(path, text).commit("2026-11-19", "Change");
        work.git(&["push", "--force", "origin", &head]);
        work.git(&["checkout", "main"]);
        let pull = Pull { base: "main".into(), head: head.clone(), ..Pull::default() };
        self.github.add_issue(REPO, Issue { pull: Some(pull), ..Issue::new(number, "Change") });
        Run::push(WORKFLOW, &head, &commit, at).on("pull_request")
    }

    /// What a first sync stores.
    fn synced(&self, settings: &str) -> Vec<(StoredJob, Vec<Attempt>)> {
        let setup = self.setup(settings);
        let project = self.open(&setup);
        sync(&project).unwrap();
        stored(&project)
    }
}

fn sync(project: &Project) -> Result<ci::CiSync> {
    ci::sync(project, &Task::silent())
}

fn stored(project: &Project) -> Vec<(StoredJob, Vec<Attempt>)> {
    let mut jobs = jobs::jobs(project, None).unwrap();
    jobs.sort_by(|a, b| (a.started_at, &a.key).cmp(&(b.started_at, &b.key)));
    let with_attempts = |job: StoredJob| {
        let mut attempts = jobs::attempts(project, &job.key).unwrap();
        attempts.sort_by(|a, b| a.test.cmp(&b.test));
        (job, attempts)
    };
    jobs.into_iter().map(with_attempts).collect()
}

fn shard_name(number: u32) -> String {
    format!(
        "Linux::release / Test gfx94X-dcgpu / Test hip-tests / Test hip-tests (shard {number}/4) (gfx94X-dcgpu)"
    )
}

fn shard(number: u32, log: &str) -> Job {
    Job::new(&shard_name(number), log)
}

/// CTest's output for one test.
fn log(test: &str, status: &str) -> String {
    format!("    Start 1: {test}\n1/1 Test #1: {test} .....{status}    0.10 sec\n")
}

fn passing(test: &str) -> String {
    log(test, "   Passed")
}
