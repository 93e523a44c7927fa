//! Fetching and pushing. A remote is the name of one, or a URL.

use std::collections::BTreeMap;

use unskip_model::{Branch, CommitId, RepoName};
use url::Url;

use crate::{Error, Repository, Result};

/// A fetch changes nothing of the user's but the one ref that it is for.
pub(crate) const FETCH_OPTIONS: [&str; 5] =
    ["--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--no-auto-gc"];

/// What must be true of a remote branch for a push to go ahead.
#[derive(Debug, Clone, Copy)]
pub enum Lease<'a> {
    /// It is absent, or the pushed commit contains it.
    FastForward,
    Absent,
    /// It is at this commit, which the push may discard.
    At(&'a CommitId),
}

/// Where a remote's URL points.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RemoteRepo {
    pub host: String,
    pub name: RepoName,
}

impl RemoteRepo {
    /// Reads `https://host/owner/name`, `ssh://…` and `git@host:owner/name.git`.
    pub fn parse(url: &str) -> Option<Self> {
        let url = match url.split_once(':')? {
            (_, rest) if rest.starts_with("//") => Url::parse(url),
            // `C:/work/repo` is a folder.
            (drive, _) if drive.len() == 1 => return None,
            (host, path) => Url::parse(&format!("ssh://{host}/{path}")),
        };
        let url = url.ok()?;
        let path = url.path().trim_matches('/');
        let path = path.strip_suffix(".git").unwrap_or(path);
        let host = url.host_str()?.to_lowercase();
        (path.split('/').count() == 2).then(|| Self { host, name: path.into() })
    }
}

/// Whether git takes an address for a folder, which it reaches through no server.
pub fn is_folder(address: &str) -> bool {
    match address.split_once(':') {
        Some((before, _)) => before == "file" || before.len() == 1 || before.contains(['/', '\\']),
        None => true,
    }
}

impl Repository {
    /// Every address that a push to a remote may go to: as written, and after `insteadOf` rules.
    pub fn push_addresses(&self, remote: &str) -> Result<Vec<String>> {
        let mut addresses = match self.remote_url(remote) {
            Some(url) => {
                let git = self.git("remote").args(["get-url", "--push", "--all"]);
                let rewritten = git.operands([remote]).text()?;
                let written = self.config(&format!("remote.{remote}.pushurl")).unwrap_or(url);
                [written].into_iter().chain(rewritten.lines().map(str::to_owned)).collect()
            }
            None => {
                Vec::from_iter([remote.to_owned()].into_iter().chain(self.expanded_url(remote)))
            }
        };
        addresses.dedup();
        Ok(addresses)
    }

    /// A named remote's URL as the user wrote it, before any `insteadOf` rule.
    pub fn remote_url(&self, remote: &str) -> Option<String> {
        self.config(&format!("remote.{remote}.url"))
    }

    /// The host and `owner/name` of a remote, if it has them.
    pub fn remote_repo(&self, remote: &str) -> Option<RemoteRepo> {
        RemoteRepo::parse(self.remote_url(remote).as_deref().unwrap_or(remote))
            .or_else(|| RemoteRepo::parse(&self.expanded_url(remote)?))
    }

    /// The `owner/name` of every remote that has one.
    pub fn remote_names(&self) -> Vec<RepoName> {
        let is_url = |key: &str| key.starts_with("remote.") && key.ends_with(".url");
        let urls = self.all_config().into_iter().filter(|(key, _)| is_url(key));
        urls.filter_map(|(_, url)| Some(RemoteRepo::parse(&url)?.name)).collect()
    }

    fn expanded_url(&self, remote: &str) -> Option<String> {
        self.ask("ls-remote", &["--get-url", "--end-of-options", remote]).ok()?
    }

    /// Asks a remote for its branches that match a glob, such as `unskip/*`.
    pub fn remote_branches(&self, remote: &str, glob: &str) -> Result<BTreeMap<Branch, CommitId>> {
        let pattern = format!("refs/heads/{glob}");
        let text = self.git("ls-remote").args(["--heads"]).operands([remote, &pattern]).text()?;
        let branches = text.lines().filter_map(|line| line.split_once("\trefs/heads/"));
        Ok(branches.map(|(commit, branch)| (branch.into(), commit.into())).collect())
    }

    /// Asks a remote where a branch is.
    pub fn remote_head(&self, remote: &str, branch: &Branch) -> Result<Option<CommitId>> {
        Ok(self.remote_branches(remote, branch)?.remove(branch))
    }

    /// Fetches one branch, following a force-push. `None` if the remote has no such branch.
    pub fn fetch(&self, remote: &str, branch: &Branch) -> Result<Option<CommitId>> {
        let source = self.full_name(branch)?;
        let copy = match self.remote_url(remote) {
            Some(_) => format!("refs/remotes/{remote}/{branch}"),
            None => format!("refs/unskip/fetched/{branch}"),
        };
        let refspec = format!("+{source}:{copy}");
        match self.git("fetch").args(FETCH_OPTIONS).operands([remote, &refspec]).run() {
            Err(Error::Failed { stderr, .. }) if stderr.contains("couldn't find remote ref") => {
                Ok(None)
            }
            fetched => fetched.and_then(|()| self.resolve(&copy)),
        }
    }

    /// Fetches a commit by its hash, with its history, unless this clone has it.
    pub fn fetch_commit(&self, remote: &str, commit: &CommitId) -> Result<()> {
        if self.resolve(commit)?.is_some() {
            return Ok(());
        }
        self.git("fetch").args(FETCH_OPTIONS).operands([remote, commit]).run()
    }

    /// Points a remote's branch at a commit, or fails with [`Error::BranchMoved`].
    pub fn push(
        &self,
        remote: &str,
        commit: &CommitId,
        branch: &Branch,
        lease: Lease<'_>,
    ) -> Result<()> {
        self.update_remote(remote, commit, branch, lease)
    }

    /// Deletes a remote's branch, if it is still at `expected`.
    pub fn delete_remote_branch(
        &self,
        remote: &str,
        branch: &Branch,
        expected: &CommitId,
    ) -> Result<()> {
        self.update_remote(remote, "", branch, Lease::At(expected))
    }

    fn update_remote(
        &self,
        remote: &str,
        source: &str,
        branch: &Branch,
        lease: Lease<'_>,
    ) -> Result<()> {
        let name = self.full_name(branch)?;
        let lease = match lease {
            Lease::FastForward => None,
            Lease::Absent => Some(format!("--force-with-lease={name}:")),
            Lease::At(commit) => Some(format!("--force-with-lease={name}:{commit}")),
        };
        let git = self.git("push").args(["--porcelain", "--no-follow-tags"]).args(lease);
        let refspec = format!("{source}:{name}");
        let mut git = git.args(["--recurse-submodules=no"]).operands([remote, &refspec]);
        let output = git.output()?;
        if lost_a_race(&String::from_utf8_lossy(&output.stdout)) {
            return Err(Error::BranchMoved(branch.clone()));
        }
        git.successful(&output).map(drop)
    }

    /// A name with `*` or `:` in it would make a refspec mean something else.
    fn full_name(&self, branch: &Branch) -> Result<String> {
        let name = format!("refs/heads/{branch}");
        let valid = self.git("check-ref-format").args([&name]).answer()?;
        valid.map(|_| name).ok_or_else(|| Error::BadBranchName(branch.clone()))
    }
}

/// Git refuses a push that it can see is out of date, and the server one that became so meanwhile.
fn lost_a_race(report: &str) -> bool {
    ["[rejected]", "failed to update ref", "cannot lock ref", "incorrect old value"]
        .iter()
        .any(|sign| report.contains(sign))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_url_names_the_same_repository() {
        for url in [
            "https://github.com/acme/gpu",
            "https://user:secret@GitHub.com/acme/gpu.git/",
            "ssh://git@github.com:22/acme/gpu.git",
            "git@github.com:acme/gpu.git",
        ] {
            let expected = RemoteRepo { host: "github.com".into(), name: "acme/gpu".into() };
            assert_eq!(RemoteRepo::parse(url), Some(expected), "{url}");
        }
    }

    #[test]
    fn a_folder_names_no_repository() {
        for url in ["/srv/gpu.git", "file:///srv/gpu", "C:/srv/gpu", "origin"] {
            assert_eq!(RemoteRepo::parse(url), None, "{url}");
        }
    }
}
