//! The evidence file: one local trial job, as a lab machine hands it to a project.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use unskip_catalog::Patterns;
use unskip_git::Repository;
use unskip_model::{
    Attempt, Branch, CatalogId, CommitId, Disable, Job, JobOrigin, Target, TestName, TestOrder,
    Time,
};
use unskip_runner::{Circumstances, Clues};
use unskip_secrets::{scrub, scrub_derived};
use uuid::Uuid;

use super::build_record::{BuildRecord, WhyNoCommit};
use crate::{
    Error, Project, Result, Task,
    sources::{
        history,
        ingest::{Ingest, Recorded},
        suites::Suites,
    },
};

const FORMAT: &str = "unskip-evidence";
const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EvidenceFile {
    format: String,
    version: u32,
    /// Makes a file that is imported twice count once.
    id: String,
    pub target: Target,
    /// Absent if the machine had no checkout. The catalog's branch is then taken.
    pub branch: Option<Branch>,
    /// As the user gave it.
    pub commit: Option<CommitId>,
    /// A lab machine has no repository in which to look its hashes up.
    pub(crate) build: Option<BuildRecord>,
    #[serde(default)]
    pub(crate) cancelled: bool,
    pub started_at: Time,
    pub circumstances: Circumstances,
    pub attempts: Vec<Attempt>,
    /// How a lab hands back those of a diagnosis.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clues: Vec<Clues>,
    /// The page of the workflow's run that it came from.
    #[serde(skip)]
    pub url: Option<String>,
}

impl EvidenceFile {
    /// For a job that has yet to run.
    pub(crate) fn new(target: Target, started_at: Time, circumstances: Circumstances) -> Self {
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            id: Uuid::new_v4().to_string(),
            target,
            branch: None,
            commit: None,
            build: None,
            cancelled: false,
            started_at,
            circumstances,
            attempts: Vec::new(),
            clues: Vec::new(),
            url: None,
        }
    }

    /// The user's word, given after the run, settles any doubt about the build.
    pub(crate) fn set_commit(&mut self, commit: CommitId) {
        (self.commit, self.build) = (Some(commit), None);
    }

    pub(crate) fn default_name(&self) -> String {
        format!("{FORMAT}-{}-{}.json", self.started_at.date(), &self.id[..8])
    }

    /// The commit that the user or the build names, unless they disagree.
    pub(crate) fn commit_in(&self, repo: &Repository) -> Result<Result<CommitId, WhyNoCommit>> {
        let Some(build) = &self.build else {
            return Ok(self.commit.clone().ok_or_else(|| "the build left no record of it".into()));
        };
        let file = build.file.display();
        Ok(match (self.commit.clone(), build.commit_in(repo)?) {
            (Some(given), Some(built)) if given != built => {
                Err(format!("{file} says {}, not {}", built.short(), given.short()))
            }
            (given, built) => {
                given.or(built).ok_or_else(|| format!("{file} gives no commit of this clone"))
            }
        })
    }

    /// All that is known of the job without its repository.
    pub(crate) fn job_on(&self, branch: Branch) -> Job {
        let circumstances = &self.circumstances;
        Job {
            name: "unskip run".to_owned(),
            lane: Some(self.target.clone().into()),
            commit: self.commit.clone(),
            url: self.url.clone(),
            runner: circumstances.host.name.clone(),
            gpus: circumstances.gpus.iter().map(|gpu| gpu.model.clone()).collect(),
            device: circumstances.device(&self.target).device,
            runtime: circumstances.runtime(),
            order: circumstances.order.unwrap_or(TestOrder::Alone),
            cancelled: self.cancelled,
            disqualified: circumstances.contradiction.clone(),
            reader_version: unskip_reports::READER_VERSION,
            ..Job::new(format!("local:{}", self.id), JobOrigin::Local, branch, self.started_at)
        }
    }

    pub(crate) fn job(&self, project: &Project) -> Result<Job> {
        Ok(Job {
            // Passes from a machine whose clock is ahead would outlive the failures that follow.
            started_at: self.started_at.min(project.now()),
            commit: self.commit_in(&project.repo)?.ok(),
            ..self.job_on(self.branch.clone().unwrap_or_else(|| project.branch.clone()))
        })
    }
}

/// Whether a file that starts with these bytes is one.
pub fn is_evidence(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&head[..head.len().min(256)]).replace('\0', "");
    head.contains("\"format\"") && head.contains(&format!("\"{FORMAT}\""))
}

/// Absent if the bytes are something else.
pub fn read_evidence(bytes: &[u8]) -> Result<Option<EvidenceFile>> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    if !is_evidence(bytes) {
        return Ok(None);
    }
    let text = || encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes);
    let damaged = |error| {
        Error::input(format!("the evidence file is damaged: {error}"))
            .with_hint("Copy it from the lab machine again.")
    };
    let Header { version } = serde_json::from_reader(text()).map_err(damaged)?;
    if version != VERSION {
        return Err(Error::input(format!(
            "the evidence file has version {version}, not {VERSION}"
        ))
        .with_hint("Use the same release of Unskip on both machines."));
    }
    let mut file: EvidenceFile = serde_json::from_reader(text()).map_err(damaged)?;
    // An older release wrote what the test printed.
    for failure in file.attempts.iter_mut().filter_map(|attempt| attempt.failure.as_mut()) {
        failure.signature = scrub_derived(&failure.signature, &failure.excerpt);
        failure.excerpt = scrub(&failure.excerpt).into_owned();
    }
    Ok(Some(file))
}

/// Stores it as one job. States follow at the next [`crate::sources::summaries::settle`].
pub(crate) fn record_evidence(
    project: &Project,
    file: &EvidenceFile,
    catalog: Option<&CatalogId>,
    task: &Task,
) -> Result<(Job, Recorded)> {
    let mut job = file.job(project)?;
    let ingest = Ingest::new(project);
    ingest.complete(&mut job)?;
    let disables = history::disables(project, &job.branch)?;
    let suites = Suites::load(project)?;
    let stored = |it: &Attempt| Attempt { test: suites.stored_name(&it.test), ..it.clone() };
    let attempts: Vec<_> = file.attempts.iter().map(stored).collect();
    let program = suites.programs(&disables).of(catalog, &attempts);
    program.warning().into_iter().for_each(|warning| task.warn(warning));

    let mut circumstances = file.circumstances.clone();
    circumstances.left_out.iter_mut().for_each(|test| *test = suites.stored_name(test));
    keep_left_out_that_matter(&mut circumstances.left_out, &attempts, &disables);
    circumstances.pinned =
        circumstances.pinned.iter().map(|test| program.name(&suites.stored_name(test))).collect();
    let recorded = project.store.transaction(|| {
        let recorded = ingest.store(&mut job, &program.named(&attempts))?;
        // An early copy of a job does not list the tests that were left out.
        let stored = project.store.job_id(&job.key)?.map(|id| project.store.attempt_count(id));
        if stored.transpose()? <= Some(file.attempts.len()) {
            project.store.add_circumstances(&job.key, &circumstances)?;
        }
        Ok::<_, Error>(recorded)
    })?;
    Ok((job, recorded))
}

/// A program lists thousands. Only those that share a template or an entry with a tried test hold
/// a proof back.
fn keep_left_out_that_matter(
    left_out: &mut Vec<TestName>,
    tried: &[Attempt],
    disables: &[Disable],
) {
    let tried: BTreeSet<_> = tried.iter().map(|it| it.test.without_suite()).collect();
    let cases: BTreeSet<_> = tried.iter().map(|test| test.case()).collect();
    let covering = Patterns::of(disables.iter().map(|it| &it.entry)).matching_any(&tried);
    let patterns = Patterns::of(covering.into_iter().map(|at| &disables[at].entry));
    left_out
        .retain(|test| cases.contains(test.case()) || patterns.any_matches(&test.without_suite()));
}
