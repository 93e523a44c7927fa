//! Finding or making a checkout, and what it says about itself.

use std::{
    fs,
    path::{Path, PathBuf},
};

use unskip_model::Branch;

use crate::{Error, Result, command::Git};

/// The remote whose branches are followed.
pub const ORIGIN: &str = "origin";

#[derive(Debug, Clone)]
pub struct Repository {
    root: PathBuf,
    git_dir: PathBuf,
    common_dir: PathBuf,
    offline: bool,
}

impl Repository {
    /// The checkout that holds `dir`.
    pub fn discover(dir: &Path) -> Result<Self> {
        let folders =
            ["--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"];
        match Git::new(dir, "rev-parse").args(folders).text() {
            Ok(text) => {
                let folders = Vec::from_iter(text.lines().map(PathBuf::from)).try_into();
                let [root, git_dir, common_dir] = folders.map_err(|_| Error::Unexpected(text))?;
                Ok(Self { root, git_dir, common_dir, offline: false })
            }
            // Git's own message says how to mark another user's checkout as safe.
            Err(Error::Failed { stderr, .. }) if !stderr.contains("dubious ownership") => {
                Err(Error::NotARepository(dir.to_owned()))
            }
            Err(error) => Err(error),
        }
    }

    /// Makes an empty repository in `dir`.
    pub fn init(dir: &Path, branch: &Branch) -> Result<Self> {
        fs::create_dir_all(dir)?;
        Git::new(dir, "init").args([format!("--initial-branch={branch}")]).run()?;
        Self::discover(dir)
    }

    /// Checks out only the root's files, such as its settings. The rest are fetched as they are read.
    /// `dir` must be new, and is taken away again if the clone fails or is cancelled.
    pub fn clone_blobless(
        url: &str,
        dir: &Path,
        is_cancelled: impl Fn() -> bool,
    ) -> Result<Option<Self>> {
        dir.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::create_dir(dir)?;
        let options = ["--filter=blob:none", "--sparse", "--no-tags", "--origin", ORIGIN];
        match Git::new(dir, "clone").args(options).operands([url, "."]).run_until(is_cancelled) {
            Ok(true) => Self::discover(dir).map(Some),
            unfinished => {
                // Why the clone ended matters more than what is left of it.
                let _ = fs::remove_dir_all(dir);
                unfinished.map(|_| None)
            }
        }
    }

    /// The same checkout, with git kept from every host. Remotes on this machine still work.
    #[must_use]
    pub fn offline(self) -> Self {
        Self { offline: true, ..self }
    }

    pub(crate) fn is_offline(&self) -> bool {
        self.offline
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Git's own folder for this work tree.
    pub fn git_dir(&self) -> &Path {
        &self.git_dir
    }

    /// The folder that all work trees of this clone share.
    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// `None` on a detached head.
    pub fn current_branch(&self) -> Option<Branch> {
        let full = self.git("symbolic-ref").args(["--quiet", "HEAD"]).text().ok()?;
        full.strip_prefix("refs/heads/").map(Branch::from)
    }

    pub fn config(&self, key: &str) -> Option<String> {
        self.git("config").args(["--get", key]).text().ok()
    }

    /// Sets a key in this repository's own configuration.
    pub fn set_config(&self, key: &str, value: &str) -> Result<()> {
        self.git("config").args(["--local"]).operands([key, value]).run()
    }

    pub(crate) fn git(&self, name: &'static str) -> Git {
        self.git_configured(&[], name)
    }

    pub(crate) fn git_configured(&self, settings: &[&str], name: &'static str) -> Git {
        let git = Git::configured(&self.root, settings, name);
        if self.offline { git.env("GIT_ALLOW_PROTOCOL", "file") } else { git }
    }
}
