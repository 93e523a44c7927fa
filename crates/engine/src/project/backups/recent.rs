//! The decisions, rulings and failed jobs since the last daily copy, as small files beside the database.
//!
//! To copy a large database after every command would be too slow. The files are written and removed
//! inside the database's transactions, which keeps two programs from each other's way.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::{Deserialize, Serialize};
use unskip_model::{Attempt, Decision, Job, JobKey, Outcome, TestName, Time};
use unskip_secrets::scrub;
use unskip_store::{Merged, Prefer, Store, beside, results::StoredRuling};

use super::{files::draft_beside, mark::mark_present};
use crate::{Error, ErrorKind, Project, Result, project::digest::sha256};

/// Past this, a new copy is cheaper to keep and to read.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
struct Record {
    /// Those of its project.
    marks: BTreeSet<String>,
    work: Work,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Work {
    Decisions(Vec<Decision>),
    Job {
        job: Box<Job>,
        /// The tests that only passed, which `attempts` leaves out.
        #[serde(default)]
        passed: Vec<TestName>,
        attempts: Vec<Attempt>,
        attempt_rows: usize,
        rulings: Vec<Ruling>,
    },
}

#[derive(Serialize, Deserialize)]
struct Ruling {
    test: Option<TestName>,
    set_aside: bool,
    at: Time,
    author: String,
    reason: String,
}

pub(crate) fn keep_decisions(project: &Project, decisions: &[Decision]) -> Result<()> {
    let Some(first) = decisions.first() else { return Ok(()) };
    let scrubbed = |it: &Decision| Decision { reason: scrub(&it.reason).into(), ..it.clone() };
    keep(project, &first.id, Work::Decisions(decisions.iter().map(scrubbed).collect()))
}

/// Keeps a stored job with its rulings, if anything failed in it. Its passes go along, since the
/// failures alone would look like an outage.
pub(crate) fn keep_failures(project: &Project, key: &JobKey) -> Result<()> {
    let store = &project.store;
    let Some(id) = store.job_id(key)? else { return Ok(()) };
    let sets = store.job_tests(id)?;
    if sets.eventful().is_empty() {
        return Ok(());
    }
    let passed = &sets.passed - &sets.detailed;
    let others = (sets.all_reported() | &sets.disabled) - &passed;
    let attempts = store.attempts_in(id, &sets, &others)?;
    let mut rulings = Vec::new();
    for StoredRuling { job, test, set_aside, at, author, reason } in store.rulings()? {
        if job == id {
            let test = test.map(|test| store.test_name(test)).transpose()?;
            rulings.push(Ruling { test, set_aside, at, author, reason });
        }
    }
    let work = Work::Job {
        job: Box::new(store.job(id)?),
        passed: store.names_of(&passed)?,
        attempts: attempts.into_iter().map(|stored| stored.attempt).collect(),
        attempt_rows: store.attempt_count(id)?,
        rulings,
    };
    keep(project, key, work)
}

fn keep(Project { store, marks, .. }: &Project, name: &str, work: Work) -> Result<()> {
    let bytes = serde_json::to_vec(&Record { marks: marks.clone(), work })
        .map_err(|error| Error::caused_by(ErrorKind::Source, &error))?;
    let folder = folder(store.path());
    let (draft, path) = (folder.join("draft"), folder.join(sha256(name, 16)));
    store.transaction(|| {
        mark_present(store)?;
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(&draft, bytes))
            .and_then(|()| fs::rename(&draft, path.with_extension("json")))
            .map_err(|error| Error::writing(&folder, &error))
    })
}

pub(crate) fn folder(database: &Path) -> PathBuf {
    beside(database, ".recent")
}

/// The files at one moment.
pub(crate) struct Recent(BTreeSet<(PathBuf, u64, Option<SystemTime>)>);

impl Recent {
    pub fn of(database: &Path) -> Self {
        let entries = fs::read_dir(folder(database)).into_iter().flatten().flatten();
        let files = entries.filter_map(|entry| {
            let (path, file) = (entry.path(), entry.metadata().ok()?);
            (path.extension()? == "json").then(|| (path, file.len(), file.modified().ok()))
        });
        Self(files.collect())
    }

    pub fn exists(database: &Path) -> bool {
        !Self::of(database).0.is_empty()
    }

    pub fn is_large(&self) -> bool {
        self.0.iter().map(|(_, bytes, _)| bytes).sum::<u64>() > MAX_BYTES
    }

    /// Gives `store` what it lacks. With `marks`, what another project left under this name is passed over.
    pub fn replay(&self, store: &Store, marks: Option<&BTreeSet<String>>) -> Result<Merged> {
        if self.0.is_empty() {
            return Ok(Merged::default());
        }
        let held: BTreeSet<_> = store.decisions()?.into_iter().map(|it| it.id).collect();
        let ruled = store.rulings()?;
        let mut lost = Vec::new();
        for (path, ..) in &self.0 {
            let record = fs::read(path).ok().and_then(|it| serde_json::from_slice(&it).ok());
            let Some(Record { marks: theirs, work }) = record else {
                tracing::warn!("{} cannot be read", path.display());
                continue;
            };
            let is_held = match &work {
                Work::Decisions(decisions) => decisions.iter().all(|it| held.contains(&it.id)),
                Work::Job { job, attempt_rows, rulings, .. } => match store.job_id(&job.key)? {
                    Some(id) => {
                        store.attempt_count(id)? >= *attempt_rows
                            && ruled.iter().filter(|it| it.job == id).count() >= rulings.len()
                    }
                    None => false,
                },
            };
            if !is_held && marks.is_none_or(|ours| !ours.is_disjoint(&theirs)) {
                lost.push(work);
            }
        }
        if lost.is_empty() {
            return Ok(Merged::default());
        }
        // Through a database, so that the rules of a merge decide between two accounts of a job.
        let (_folder, draft) = draft_beside(store.path())?;
        let other = Store::open(&draft)?;
        other.set_scrubbed(true)?;
        other.transaction(|| lost.into_iter().try_for_each(|work| work.add_to(&other)))?;
        Ok(store.merge(&other, Prefer::This)?)
    }

    /// Call it once a copy holds them. A file that was written again meanwhile stays.
    pub fn remove(self, store: &Store) -> Result<()> {
        store.transaction(|| {
            for (path, ..) in self.0.intersection(&Self::of(store.path()).0) {
                fs::remove_file(path).map_err(|error| Error::writing(path, &error))?;
            }
            Ok(())
        })
    }
}

impl Work {
    fn add_to(self, store: &Store) -> Result<()> {
        let (job, attempts, rulings) = match self {
            Self::Decisions(decisions) => return Ok(store.add_decisions(&decisions).map(drop)?),
            Self::Job { job, passed, attempts, rulings, .. } => {
                let passed = passed.into_iter().map(|test| Attempt::new(test, Outcome::Pass));
                (job, Vec::from_iter(passed.chain(attempts)), rulings)
            }
        };
        store.add_job(&job, &attempts)?;
        let Some(job) = store.job_id(&job.key)? else { return Ok(()) };
        for Ruling { test, set_aside, at, author, reason } in rulings {
            let test = test.map(|name| store.test_id(&name)).transpose()?.flatten();
            store.add_ruling(&StoredRuling { job, test, set_aside, at, author, reason })?;
        }
        Ok(())
    }
}
