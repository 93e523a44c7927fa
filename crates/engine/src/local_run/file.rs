//! The evidence file: one local trial job, as a lab machine hands it to a project.

use std::{io::Write, path::Path};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use unskip_model::{Attempt, Branch, Code, CommitId, Job, JobOrigin, Target, Time};
use unskip_runner::Circumstances;
use uuid::Uuid;

use crate::{
    Error, Project, Result,
    results::{self, Recorded},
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
        }
    }

    pub(super) fn default_name(&self) -> String {
        format!("{FORMAT}-{}-{}.json", self.started_at.date(), &self.id[..8])
    }

    fn job(&self, project: &Project) -> Job {
        Job {
            key: format!("local:{}", self.id).into(),
            origin: JobOrigin::Local,
            name: "unskip run".to_owned(),
            lane: Some(self.target.clone().into()),
            // Passes from a machine whose clock is ahead would outlive the failures that follow.
            started_at: self.started_at.min(project.now()),
            branch: self.branch.clone().unwrap_or_else(|| project.branch.clone()),
            commit: self.commit.clone(),
            code: Code::Branch,
            pull_request: None,
            base_commit: None,
            url: None,
            runner: self.circumstances.host.name.clone(),
            labels: Vec::new(),
            gpus: self.circumstances.gpus.iter().map(|gpu| gpu.model.clone()).collect(),
            exclusions: Vec::new(),
            disqualified: self.circumstances.contradiction.clone(),
            reader_version: unskip_reports::READER_VERSION,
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

/// Stores it as one job. States follow at the next [`results::settle`].
pub fn record_evidence(project: &Project, file: &EvidenceFile) -> Result<(Job, Recorded)> {
    let mut job = file.job(project);
    job.disqualified = job.disqualified.take().or(off_branch(project, &job)?);
    let recorded = project.store.transaction(|| {
        let recorded = results::record(project, &job, &file.attempts)?;
        project.store.add_circumstances(&job.key, &file.circumstances)?;
        Ok::<_, Error>(recorded)
    })?;
    Ok((job, recorded))
}

/// Binaries that were built from other code say nothing about the branch.
fn off_branch(project: &Project, job: &Job) -> Result<Option<String>> {
    let (repo, branch) = (&project.repo, &job.branch);
    let known = job.commit.as_ref().map(|commit| repo.resolve(commit)).transpose()?.flatten();
    let Some(commit) = known else { return Ok(None) };
    let heads = [repo.branch_head(branch)?, repo.resolve(&format!("refs/heads/{branch}"))?];
    for head in heads.iter().flatten() {
        if repo.is_ancestor(&commit, head)? {
            return Ok(None);
        }
    }
    Ok(Some(format!("commit {} is not on {branch}", commit.short())))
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
