//! What tells one clone, and one repository, from another.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use unskip_model::{Branch, CommitId};
use url::Url;

use crate::{ORIGIN, RemoteRepo, Repository, Result, command::Git};

/// Where a clone came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    /// An address, spelled the same for every protocol and without any password.
    Hosted(String),
    /// A repository on this machine, by its [common folder](Repository::common_dir).
    Folder(PathBuf),
}

impl Repository {
    pub fn origin(&self) -> Option<Origin> {
        let address = self.remote_url(ORIGIN)?;
        if let Some(RemoteRepo { host, name }) = RemoteRepo::parse(&address) {
            return Some(Origin::Hosted(format!("{host}/{name}").to_lowercase()));
        }
        let folder = match Url::parse(&address) {
            Ok(url) if url.scheme() == "file" => url.to_file_path().ok()?,
            Ok(url) if url.has_host() => {
                let path = url.path().trim_end_matches('/').trim_end_matches(".git");
                return Some(Origin::Hosted(format!("{}{path}", url.host_str()?)));
            }
            _ => self.root().join(&address),
        };
        Some(match folder.canonicalize() {
            Ok(folder) => Origin::Folder(common_dir_of(&folder).unwrap_or(folder)),
            Err(_) if address.contains(':') => Origin::Hosted(address),
            Err(_) => Origin::Folder(folder),
        })
    }

    /// The root of each work tree that this clone has, or had before it was moved.
    pub fn work_trees(&self) -> Result<Vec<PathBuf>> {
        let text = self.git("worktree").args(["list", "--porcelain"]).text()?;
        Ok(text.lines().filter_map(|line| line.strip_prefix("worktree ")).map(Into::into).collect())
    }

    /// The first parents of `HEAD` and of a branch, now and before any rewrite that git remembers.
    /// What a merge brought in is left out, as it may be another repository's.
    pub fn line_of(&self, branch: &Branch) -> Result<HashSet<CommitId>> {
        let mut tips = String::new();
        for name in [format!("refs/remotes/{ORIGIN}/{branch}"), format!("refs/heads/{branch}")] {
            let git = self.git("rev-list").args(["--walk-reflogs", "--ignore-missing"]);
            let earlier = git.operands([&name]).pathspecs(&[]).text()?;
            tips.extend(earlier.lines().chain([&*name]).map(|tip| format!("{tip}\n")));
        }
        let git = self.git("rev-list").args(["--first-parent", "--ignore-missing", "--stdin"]);
        let text = git.env("GIT_NO_LAZY_FETCH", "1").input(tips + "HEAD\n")?.text()?;
        Ok(text.lines().map(CommitId::from).collect())
    }
}

/// `None` unless `folder` is itself a work tree's root, since git would search upwards.
fn common_dir_of(folder: &Path) -> Option<PathBuf> {
    folder.join(".git").exists().then_some(())?;
    let dir = Git::new(folder, "rev-parse").args(["--git-common-dir"]).text().ok()?;
    folder.join(dir).canonicalize().ok()
}
