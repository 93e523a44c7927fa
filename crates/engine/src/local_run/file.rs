//! The evidence file: one local trial job, as a lab machine hands it to a project.

use std::{collections::BTreeSet, io::Write, path::Path};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use unskip_catalog::Pattern;
use unskip_model::{
    Attempt, Branch, CatalogId, CommitId, Disable, Job, JobOrigin, Target, TestName, Time,
};
use unskip_runner::Circumstances;
use uuid::Uuid;

use crate::{
    Error, Project, Result, Task, history,
    ingest::{Ingest, Recorded},
    suites::Suites,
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
    pub commit: Option<CommitId>,
    pub started_at: Time,
    pub circumstances: Circumstances,
    pub attempts: Vec<Attempt>,
    /// The page of the workflow's run that it came from, once GitHub has been asked about its commit.
    #[serde(skip)]
    pub url: Option<String>,
}

impl EvidenceFile {
    pub(super) fn new(
        target: Target,
        started_at: Time,
        circumstances: Circumstances,
        attempts: Vec<Attempt>,
    ) -> Self {
        let (format, id) = (FORMAT.to_owned(), Uuid::new_v4().to_string());
        let (branch, commit) = (None, None);
        Self {
            format,
            version: VERSION,
            id,
            target,
            branch,
            commit,
            started_at,
            circumstances,
            attempts,
            url: None,
        }
    }

    pub(super) fn default_name(&self) -> String {
        format!("{FORMAT}-{}-{}.json", self.started_at.date(), &self.id[..8])
    }

    fn job(&self, project: &Project) -> Job {
        // Passes from a machine whose clock is ahead would outlive the failures that follow.
        let started_at = self.started_at.min(project.now());
        let branch = self.branch.clone().unwrap_or_else(|| project.branch.clone());
        Job {
            name: "unskip run".to_owned(),
            lane: Some(self.target.clone().into()),
            commit: self.commit.clone(),
            url: self.url.clone(),
            runner: self.circumstances.host.name.clone(),
            gpus: self.circumstances.gpus.iter().map(|gpu| gpu.model.clone()).collect(),
            disqualified: self.circumstances.contradiction.clone(),
            reader_version: unskip_reports::READER_VERSION,
            ..Job::new(format!("local:{}", self.id), JobOrigin::Local, branch, started_at)
        }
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
    serde_json::from_reader(text()).map(Some).map_err(damaged)
}

/// Stores it as one job. States follow at the next [`crate::results::settle`].
pub(crate) fn record_evidence(
    project: &Project,
    file: &EvidenceFile,
    catalog: Option<&CatalogId>,
    task: &Task,
) -> Result<(Job, Recorded)> {
    let mut job = file.job(project);
    let ingest = Ingest::new(project);
    ingest.complete(&mut job)?;
    let disables = history::disables(project, &job.branch)?;
    let program = Suites::load(project)?.program_of(catalog, &disables, &file.attempts);
    program.warning().into_iter().for_each(|warning| task.warn(warning));

    let mut circumstances = file.circumstances.clone();
    keep_left_out_that_matter(&mut circumstances.left_out, &file.attempts, &disables);
    circumstances.pinned = circumstances.pinned.iter().map(|test| program.name(test)).collect();
    let recorded = project.store.transaction(|| {
        let recorded = ingest.store(&mut job, &program.named(&file.attempts))?;
        project.store.add_circumstances(&job.key, &circumstances)?;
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
    let tried: BTreeSet<_> = tried.iter().map(|attempt| &attempt.test).collect();
    let cases: BTreeSet<_> = tried.iter().map(|test| test.case()).collect();
    let patterns = disables.iter().map(|it| Pattern::new(&it.entry.test, it.entry.matching));
    let patterns: Vec<_> =
        patterns.filter(|it| tried.iter().any(|test| it.matches(test))).collect();
    left_out
        .retain(|test| cases.contains(test.case()) || patterns.iter().any(|it| it.matches(test)));
}

/// A place for an evidence file, taken before the trial so that a bad path does not waste it.
pub(super) struct Reservation(NamedTempFile);

impl Reservation {
    pub fn new(path: Option<&Path>) -> Result<Self> {
        if let Some(path) = path.filter(|path| path.exists()) {
            return Err(Error::input(format!("{} exists already", path.display()))
                .with_hint("Each file holds one job. Give this one another name."));
        }
        let folder = path.and_then(Path::parent).filter(|folder| *folder != "");
        let folder = folder.unwrap_or(".".as_ref());
        // The file is for handing on, so it gets the usual permissions, and not a temporary file's.
        let file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path));
        file.map(Self).map_err(|error| Error::writing(folder, &error))
    }

    pub fn fill(mut self, path: &Path, file: &EvidenceFile) -> Result<()> {
        serde_json::to_vec_pretty(file)
            .map_err(Into::into)
            .and_then(|json| self.0.write_all(&json))
            .and_then(|()| Ok(self.0.persist(path).map(drop)?))
            .map_err(|error| Error::writing(path, &error))
    }
}
