//! A bisection's folder: its work tree, its journal, and the logs of the builds that failed.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Component, Path, PathBuf},
};

use unskip_git::OwnTree;
use unskip_model::CommitId;
use unskip_runner::{Source, Variables};

use super::{BisectOptions, journal::Journal};
use crate::{
    Error, Project, Result, Task,
    project::{digest::sha256, task::runtime},
};

const JOURNAL: &str = "journal.json";

pub(super) struct Folder {
    folder: PathBuf,
    tree: OwnTree,
    command: String,
    variables: Variables,
    /// Relative to the tree.
    source: Source,
    _lock: File,
}

impl Folder {
    /// The same question leads to the same folder.
    pub fn open(project: &Project, options: &BisectOptions, line: &[CommitId]) -> Result<Self> {
        let request = &options.job.request;
        let leaves = |part| !matches!(part, Component::Normal(_) | Component::CurDir);
        let mut source = request.source.clone();
        if let Some(path) = source.paths_mut().iter().find(|path| path.components().any(leaves)) {
            return Err(Error::input(format!("{} is not inside the work tree", path.display()))
                .with_hint("Give the path from the repository's root, as the build makes it."));
        }
        let mut variables =
            Variables::for_tests(project.env.variables(), &project.settings.hidden_variables());
        variables.add(&request.variables).map_err(Error::input)?;

        let question = serde_json::json!([
            [line.first(), line.last()],
            [&options.build, &request.tests, &request.target, &source.paths_mut()],
            [
                &request.in_suite,
                &request.variables,
                &request.timeout_seconds,
                &request.gpus,
                &options.lab
            ],
        ]);
        let folder = project.data_dir.join("bisect").join(sha256(question.to_string(), 8));
        let lock = lock(&folder)?;
        let tree = project.repo.own_tree(&folder.join("tree"), &line[0])?;
        Ok(Self { folder, tree, command: options.build.clone(), variables, source, _lock: lock })
    }

    pub fn journal(&self) -> Result<Option<Journal>> {
        let path = self.folder.join(JOURNAL);
        match fs::read(&path) {
            // One that another release wrote only costs a new start.
            Ok(bytes) => Ok(serde_json::from_slice(&bytes).ok()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::reading(&path, &error)),
        }
    }

    pub fn keep(&self, journal: &Journal) -> Result<()> {
        let path = self.folder.join(JOURNAL);
        let replace = || -> io::Result<()> {
            let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
            draft.write_all(&serde_json::to_vec(journal)?)?;
            Ok(draft.persist(&path).map(drop)?)
        };
        replace().map_err(|error| Error::writing(&path, &error))
    }

    /// Gives the reason if it does not build.
    pub fn build(&self, commit: &CommitId, task: &Task) -> Result<Option<String>> {
        self.remove_programs()?;
        self.tree.check_out(commit)?;
        let path = self.folder.join(format!("{}.log", commit.short()));
        let log = File::create(&path).map_err(|error| Error::writing(&path, &error))?;
        let (dir, cancellation) = (self.tree.root(), task.cancellation());
        let build = unskip_runner::build(&self.command, dir, &self.variables, cancellation, log);
        if !runtime()?.block_on(build)? {
            return Ok(Some(format!("it does not build, see {}", path.display())));
        }
        fs::remove_file(&path).map_err(|error| Error::writing(&path, &error))?;
        Ok(None)
    }

    /// A build that fails and exits with 0 must not leave the last commit's program to be tested.
    fn remove_programs(&self) -> Result<()> {
        let root = dunce::canonicalize(self.tree.root()).ok();
        let is_inside = |path: &Path| {
            let folder = path.parent().and_then(|folder| dunce::canonicalize(folder).ok());
            folder.zip(root.as_ref()).is_some_and(|(folder, root)| folder.starts_with(root))
        };
        for path in self.source().paths_mut().iter().filter(|it| it.is_file() && is_inside(it)) {
            fs::remove_file(path).map_err(|error| Error::writing(path, &error))?;
        }
        Ok(())
    }

    pub fn source(&self) -> Source {
        let mut source = self.source.clone();
        source.paths_mut().iter_mut().for_each(|path| *path = self.tree.root().join(&path));
        source
    }

    /// Only the logs stay.
    pub fn close(self) -> Result<()> {
        let journal = self.folder.join(JOURNAL);
        if journal.exists() {
            fs::remove_file(&journal).map_err(|error| Error::writing(&journal, &error))?;
        }
        Ok(self.tree.remove()?)
    }
}

/// The system lifts it when the process ends, however that happens.
fn lock(folder: &Path) -> Result<File> {
    let path = folder.join("lock");
    let file = fs::create_dir_all(folder).and_then(|()| File::create(&path));
    let file = file.map_err(|error| Error::writing(&path, &error))?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => {
            Err(Error::refused("this bisection is running already"))
        }
        _ => Ok(file),
    }
}
