//! A work tree of Unskip's own, in which commits are built. The user's is never touched.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use unskip_model::CommitId;

use crate::{Repository, Result};

/// A build needs every file, and the user's hooks are meant for the user's own tree.
const SETTINGS: [&str; 2] = ["core.sparseCheckout=false", "core.hooksPath=/dev/null"];

pub struct OwnTree {
    owner: Repository,
    tree: Repository,
}

impl Repository {
    /// The one in `dir`, which is made if it is missing or was left half made. The caller makes sure
    /// that nobody else is using it.
    pub fn own_tree(&self, dir: &Path, commit: &CommitId) -> Result<OwnTree> {
        let is_ours =
            |tree: &Repository| tree.common_dir() == self.common_dir() && is_same(tree.root(), dir);
        if Self::discover(dir).ok().filter(is_ours).is_none() {
            remove_folder(dir)?;
            // Twice, for a tree that git still lists as locked.
            let add = ["add", "--force", "--force", "--detach", "--no-checkout", "--"];
            self.git_configured(&SETTINGS, "worktree")
                .args(add)
                .args([dir])
                .args([&**commit])
                .run()?;
        }
        let tree = Self::discover(dir)?;
        let tree = if self.offline { tree.offline() } else { tree };
        for lock in ["index.lock", "HEAD.lock"] {
            // Only a git that was killed leaves one.
            let _ = fs::remove_file(tree.git_dir().join(lock));
        }
        Ok(OwnTree { owner: self.clone(), tree })
    }
}

impl OwnTree {
    pub fn root(&self) -> &Path {
        self.tree.root()
    }

    /// What earlier builds made stays, so that the next is quicker.
    pub fn check_out(&self, commit: &CommitId) -> Result<()> {
        let git = self.tree.git_configured(&SETTINGS, "checkout");
        git.args(["--quiet", "--force", "--detach", commit, "--"]).run()
    }

    pub fn remove(self) -> Result<()> {
        let root = PathBuf::from(self.root());
        self.owner.git("worktree").args(["remove", "--force", "--force", "--"]).args([root]).run()
    }
}

fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

fn remove_folder(dir: &Path) -> io::Result<()> {
    match fs::remove_dir_all(dir) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}
