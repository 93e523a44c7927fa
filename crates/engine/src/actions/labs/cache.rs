//! What is kept about labs beside the database. Losing it loses no evidence.

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    io::Write,
    path::PathBuf,
    time::Duration,
};

use serde::{Deserialize, Serialize};
use unskip_secrets::scrub;

use super::protocol::Survey;
use crate::{Error, Project, Result, Task, project::settings::LabSettings};

const LOGS_KEPT: Duration = Duration::from_secs(30 * 86_400);

pub(crate) struct Cache(PathBuf);

/// What a lab was like when it was last seen.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Known {
    settings: Option<LabSettings>,
    pub survey: Option<Survey>,
    /// The names of all that its jobs have run on, in lower case.
    pub machines: BTreeSet<String>,
}

impl Cache {
    pub fn of(project: &Project) -> Self {
        Self(unskip_store::beside(project.database(), "-labs"))
    }

    pub fn logs(&self) -> PathBuf {
        self.0.join("logs")
    }

    /// Nothing, if the lab's settings have changed since.
    pub fn known(&self, lab: &LabSettings) -> Known {
        let bytes = fs::read(self.0.join(format!("{}.json", lab.name))).unwrap_or_default();
        let known = serde_json::from_slice::<Known>(&bytes).ok();
        known.filter(|known| known.settings.as_ref() == Some(lab)).unwrap_or_default()
    }

    pub(super) fn learn(&self, lab: &LabSettings, change: impl FnOnce(&mut Known)) -> Result<()> {
        let mut known = Known { settings: Some(lab.clone()), ..self.known(lab) };
        change(&mut known);
        let path = self.0.join(format!("{}.json", lab.name));
        let written = serde_json::to_vec(&known).map_err(Into::into);
        written.and_then(|it| fs::write(&path, it)).map_err(|it| Error::writing(&path, &it))
    }

    /// Gives the lock, and the name under which this database owns its jobs there.
    ///
    /// Two commands at once would share the lab's GPUs, and collect each other's jobs.
    pub(super) fn lock(&self, lab: &str, task: &Task) -> Result<(File, String)> {
        let path = self.0.join(format!("{lab}.lock"));
        let unwritable = |error| Error::writing(&path, &error);
        fs::create_dir_all(self.logs()).map_err(unwritable)?;
        let file = File::options().create(true).read(true).append(true).open(&path);
        let mut file = file.map_err(unwritable)?;
        while let Err(error) = file.try_lock() {
            if let TryLockError::Error(error) = error {
                return Err(unwritable(error));
            }
            task.lab(lab, "Waiting for another command that uses it", 0, None);
            task.sleep(Duration::from_millis(100))?;
        }
        let mut owner = std::io::read_to_string(&file).map_err(unwritable)?;
        if owner.is_empty() {
            owner = uuid::Uuid::new_v4().simple().to_string()[..12].to_owned();
            file.write_all(owner.as_bytes()).map_err(unwritable)?;
        }
        self.forget_old_logs();
        Ok((file, owner))
    }

    pub(super) fn keep_log(&self, name: &str, text: &str) -> Result<PathBuf> {
        // The name comes from the lab.
        let name = name.replace(|it: char| !it.is_ascii_alphanumeric() && it != '-', "_");
        let path = self.logs().join(format!("{name}.log"));
        fs::write(&path, scrub(text).as_bytes()).map_err(|error| Error::writing(&path, &error))?;
        Ok(path)
    }

    fn forget_old_logs(&self) {
        for entry in fs::read_dir(self.logs()).into_iter().flatten().flatten() {
            let written = entry.metadata().and_then(|it| it.modified()).ok();
            if written.and_then(|it| it.elapsed().ok()) > Some(LOGS_KEPT) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
