//! Puts a job on disk as it goes, so that neither a kill nor a full disk loses a failure.
//!
//! A job waits in a folder beside the database until it is stored. Whoever opens the project next
//! stores what is still there.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use unskip_model::{Attempt, CatalogId, TestName};

use super::file::{EvidenceFile, record_evidence};
use crate::{Error, Project, Result, Task, project::waiting_folder, sources::summaries};

/// Room that is held for a file, and given up when the disk has no other.
const RESERVE_BYTES: usize = 1 << 20;
/// After this many, failures of a test that has failed already are saved at every doubling.
const SAVED_ONE_BY_ONE: usize = 64;

pub(crate) struct JobSaver {
    /// With its failures only. A job that is killed earns nothing from its passes.
    so_far: EvidenceFile,
    failed: HashSet<TestName>,
    evidence: Option<Place>,
    waiting: Option<Waiting>,
}

/// A file that is only ever replaced whole.
pub(crate) struct Place {
    path: PathBuf,
    reserve: Option<File>,
}

pub(crate) struct Waiting {
    place: Place,
    catalog: Option<CatalogId>,
}

#[derive(Serialize, Deserialize)]
struct WaitingJob<F> {
    catalog: Option<CatalogId>,
    file: F,
}

impl JobSaver {
    pub fn new(file: &EvidenceFile, evidence: Option<Place>, waiting: Option<Waiting>) -> Self {
        let mut so_far = file.clone();
        so_far.circumstances.left_out.clear();
        Self { so_far, failed: HashSet::new(), evidence, waiting }
    }

    pub fn add_failure(&mut self, attempt: &Attempt) -> Result<()> {
        self.so_far.attempts.push(attempt.clone());
        let (is_first, count) =
            (self.failed.insert(attempt.test.clone()), self.so_far.attempts.len());
        if !is_first && count > SAVED_ONE_BY_ONE && !count.is_power_of_two() {
            return Ok(());
        }
        let waiting = self.waiting.as_mut().map_or(Ok(()), |it| it.save(&self.so_far));
        self.evidence.as_mut().map_or(Ok(()), |it| it.write(&self.so_far)).and(waiting)
    }

    pub fn write_evidence(&mut self, file: &EvidenceFile) -> Result<Option<PathBuf>> {
        let write = |place: &mut Place| place.write(file).map(|()| place.path.clone());
        self.evidence.as_mut().map(write).transpose()
    }

    /// Gives whether it waits on disk, for when the database could not take it.
    pub fn postpone(&mut self, file: &EvidenceFile) -> bool {
        self.waiting.as_mut().is_some_and(|waiting| waiting.save(file).is_ok())
    }

    /// The database has the whole job.
    pub fn done(self) {
        // One that stays is stored again, which changes nothing.
        let _ = self.waiting.map(|waiting| fs::remove_file(waiting.place.path));
    }
}

impl Place {
    /// Taken before the trial, so that a bad path does not waste it.
    pub fn for_evidence(path: &Path) -> Result<Self> {
        if path.exists() {
            return Err(Error::input(format!("{} exists already", path.display()))
                .with_hint("Each file holds one job. Give this one another name."));
        }
        Self::new(path.to_owned())
    }

    fn new(path: PathBuf) -> Result<Self> {
        let folder = folder_of(&path);
        let mut reserve =
            tempfile::tempfile_in(folder).map_err(|it| Error::writing(folder, &it))?;
        // As much as there is room for.
        let _ = reserve.write_all(&vec![0xff; RESERVE_BYTES]);
        Ok(Self { path, reserve: Some(reserve) })
    }

    pub fn write(&mut self, value: &impl Serialize) -> Result<()> {
        let replace = || -> io::Result<()> {
            // The file is for handing on, so it gets the usual permissions, and not a temporary file's.
            let create = |path: &Path| File::create_new(path);
            let mut draft = tempfile::Builder::new().make_in(folder_of(&self.path), create)?;
            draft.write_all(&serde_json::to_vec_pretty(value)?)?;
            draft.as_file().sync_data()?;
            Ok(draft.persist(&self.path).map(drop)?)
        };
        let written = replace().or_else(|_| {
            self.reserve = None;
            replace()
        });
        written.map_err(|error| Error::writing(&self.path, &error))
    }
}

impl Waiting {
    pub fn new(database: &Path, catalog: Option<CatalogId>) -> Result<Self> {
        let folder = waiting_folder(database);
        fs::create_dir_all(&folder).map_err(|error| Error::writing(&folder, &error))?;
        Ok(Self { place: Place::new(fresh_name(&folder))?, catalog })
    }

    /// Each version has a name of its own, so that whoever stores one never removes a newer one.
    fn save(&mut self, file: &EvidenceFile) -> Result<()> {
        let fresh = fresh_name(folder_of(&self.place.path));
        let older = std::mem::replace(&mut self.place.path, fresh);
        self.place.write(&WaitingJob { catalog: self.catalog.clone(), file })?;
        let _ = fs::remove_file(older);
        Ok(())
    }
}

/// Stores the failures of runs that are still going, were killed, or met a full disk.
pub(crate) fn store_waiting_jobs(project: &Project) -> Result<()> {
    let entries = fs::read_dir(waiting_folder(project.database())).into_iter().flatten().flatten();
    for path in
        entries.map(|entry| entry.path()).filter(|it| it.extension() == Some("json".as_ref()))
    {
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            bytes => bytes.map_err(|error| Error::reading(&path, &error))?,
        };
        let job: WaitingJob<EvidenceFile> = serde_json::from_slice(&bytes).map_err(|error| {
            Error::unavailable(format!("{} is damaged: {error}", path.display())).with_hint(
                "It holds failures of an `unskip run`. Delete it, and run those tests again.",
            )
        })?;
        record_evidence(project, &job.file, job.catalog.as_ref(), &Task::silent())?;
        summaries::settle(project, &Task::silent())?;
        let _ = fs::remove_file(path);
    }
    Ok(())
}

fn fresh_name(folder: &Path) -> PathBuf {
    folder.join(format!("{}.json", uuid::Uuid::new_v4()))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(".".as_ref())
}
