//! Finding a checkout, and what it says about itself.

use std::path::{Path, PathBuf};

use unskip_model::Branch;

use crate::{Error, Result, command};

#[derive(Debug, Clone)]
pub struct Repository {
    root: PathBuf,
}

impl Repository {
    /// The checkout that holds `dir`.
    pub fn discover(dir: &Path) -> Result<Self> {
        match command::output(dir, &["rev-parse", "--show-toplevel"]) {
            Ok(root) => Ok(Self { root: root.into() }),
            Err(Error::Failed { .. }) => Err(Error::NotARepository(dir.to_owned())),
            Err(error) => Err(error),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The default branch of `origin`, else the current one, else `HEAD`.
    pub fn default_branch(&self) -> Branch {
        let points_at = |name: &str, prefix: &str| {
            let full = command::output(&self.root, &["symbolic-ref", "--quiet", name]).ok()?;
            full.strip_prefix(prefix).map(Branch::from)
        };
        points_at("refs/remotes/origin/HEAD", "refs/remotes/origin/")
            .or_else(|| points_at("HEAD", "refs/heads/"))
            .unwrap_or_else(|| "HEAD".into())
    }

    pub fn config(&self, key: &str) -> Option<String> {
        command::output(&self.root, &["config", "--get", key]).ok()
    }
}
