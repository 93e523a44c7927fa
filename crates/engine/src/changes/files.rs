//! Catalog files, read from a commit or the work tree and written back to the work tree.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;
use unskip_catalog::{File, catalog_of, folder_pathspecs, pathspecs};
use unskip_git::TreeFile;
use unskip_model::{CatalogId, CommitId};

use crate::{Error, Project, Result, history};

pub(crate) type Catalogs = BTreeMap<CatalogId, Vec<File>>;

/// A file as it was read, and what is to take its place.
#[derive(Debug, Clone)]
pub(crate) struct Replacement {
    pub old: File,
    pub new: File,
}

impl Replacement {
    pub fn of(originals: &[File], new: &File) -> Option<Self> {
        let old = originals.iter().find(|old| old.path() == new.path())?;
        Some(Self { old: old.clone(), new: new.clone() })
    }
}

pub(crate) fn at_commit(project: &Project, commit: &CommitId) -> Result<Catalogs> {
    let [listed] = history::files_at(&project.repo, [Some(commit)])?;
    let blobs: Vec<_> = listed.iter().map(|file| file.blob.clone()).collect();
    let mut files = Vec::new();
    for (TreeFile { path, .. }, bytes) in listed.into_iter().zip(project.repo.read_blobs(&blobs)?) {
        let bytes = bytes?.ok_or_else(|| unskip_git::Error::TooLarge(path.clone()))?;
        files.push(File::new(path, bytes));
    }
    Ok(by_catalog(files))
}

/// Leaves out what git tracks but the disk lacks, as in a sparse checkout.
pub(crate) fn in_work_tree(project: &Project) -> Result<Catalogs> {
    let mut paths = project.repo.work_tree_paths(&pathspecs())?;
    let folders = folder_pathspecs(paths.iter().map(String::as_str));
    if !folders.is_empty() {
        paths.extend(
            project.repo.work_tree_paths(&Vec::from_iter(folders.iter().map(String::as_str)))?,
        );
    }
    paths.retain(|path| catalog_of(path).is_some() && project.root().join(path).is_file());
    paths.sort();
    paths.dedup();
    let read = |path: String| Ok(File::new(&path, read(&location(project, &path)?)?));
    Ok(by_catalog(paths.into_iter().map(read).collect::<Result<Vec<_>>>()?))
}

fn by_catalog(files: impl IntoIterator<Item = File>) -> Catalogs {
    let mut catalogs = Catalogs::new();
    for file in files {
        if let Some(catalog) = catalog_of(file.path()) {
            catalogs.entry(catalog).or_default().push(file);
        }
    }
    catalogs
}

pub(crate) fn require_some(catalogs: Catalogs, place: &str) -> Result<Catalogs> {
    if catalogs.is_empty() {
        return Err(Error::input(format!("there is no catalog in {place}")).with_hint(
            "Choose a checkout that has one. In a sparse checkout, add its folder with `git sparse-checkout add`.",
        ));
    }
    Ok(catalogs)
}

/// Where a path really is. Anyone can commit a link, so one that leaves the checkout is refused.
fn location(project: &Project, path: &str) -> Result<PathBuf> {
    let real =
        |path: &Path| dunce::canonicalize(path).map_err(|error| Error::reading(path, &error));
    let (root, file) = (real(project.root())?, real(&project.root().join(path))?);
    if !file.starts_with(&root) || file.starts_with(root.join(".git")) {
        return Err(Error::refused(format!(
            "{path} is reached by a link that leaves the checkout"
        ))
        .with_hint("Put the file itself in place of the link."));
    }
    Ok(file)
}

/// Reads just enough of an oversized file for it to be reported as such.
fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(File::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::reading(path, &error))?;
    Ok(bytes)
}

/// Replaces all the files or none. It refuses if one is no longer as it was read.
pub(crate) fn replace(project: &Project, replacements: &[Replacement]) -> Result<()> {
    let _lock = lock(project)?;
    let mut staged = Vec::new();
    for Replacement { old, new } in replacements {
        let path = location(project, old.path())?;
        let temporary = stage(&path, new.bytes()).map_err(|error| Error::writing(&path, &error))?;
        staged.push((path, temporary, old));
    }
    for (path, _, old) in &staged {
        if read(path)? != old.bytes() {
            return Err(changed_meanwhile(old.path()));
        }
    }
    let mut done: Vec<(PathBuf, &File)> = Vec::new();
    for (path, temporary, old) in staged {
        if let Err(failure) = temporary.persist(&path) {
            return Err(roll_back(&done, Error::writing(&path, &failure.error)));
        }
        done.push((path, old));
    }
    Ok(())
}

pub(super) fn changed_meanwhile(what: &str) -> Error {
    Error::refused(format!("{what} has changed since the preview, so nothing was written"))
        .with_hint("Preview the changes again.")
}

/// Keeps the window and a command from both passing the check and then both writing.
fn lock(project: &Project) -> Result<fs::File> {
    let path = project.data_dir.join("work-tree.lock");
    fs::create_dir_all(&project.data_dir)
        .and_then(|()| fs::File::create(&path))
        .and_then(|file| file.lock().map(|()| file))
        .map_err(|error| Error::writing(&path, &error))
}

/// Writes beside `path`, since only a rename within one file system is atomic.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let permissions = fs::metadata(path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut temporary = NamedTempFile::with_prefix_in(".unskip-", path.parent().unwrap_or(path))?;
    temporary.write_all(bytes)?;
    temporary.as_file().set_permissions(permissions)?;
    temporary.as_file().sync_all()?;
    Ok(temporary)
}

fn roll_back(done: &[(PathBuf, &File)], error: Error) -> Error {
    let restore = |path: &Path, old: &File| -> io::Result<fs::File> {
        Ok(stage(path, old.bytes())?.persist(path)?)
    };
    let stuck = done.iter().filter(|(path, old)| restore(path, old).is_err());
    match stuck.map(|(_, old)| old.path()).collect::<Vec<_>>().as_slice() {
        [] => error.with_hint("No file was changed."),
        stuck => {
            error.with_hint(format!("Already edited, and not put back: {}.", stuck.join(", ")))
        }
    }
}
