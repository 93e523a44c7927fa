//! The repository that takes a pull request, and the remote that holds its branch.

use unskip_git::{Lease, ORIGIN};
use unskip_model::{Branch, CatalogId, CommitId, RepoName};
use unskip_remote::github::{self, GitHub, Pull, PullEdit, PullState, Repository};

use crate::{Error, Project, Result, Task, project::upstream, sources::ingest};

pub(crate) struct Remotes<'a> {
    pub github: GitHub,
    /// The repository that takes the pull request, by its present name.
    pub repo: RepoName,
    /// The fork that holds the branch, if the repository itself does not.
    pub fork: Option<RepoName>,
    base: String,
    pub head: String,
    may_push: bool,
    project: &'a Project,
    task: &'a Task,
}

impl<'a> Remotes<'a> {
    pub fn find(project: &'a Project, github: GitHub, task: &'a Task) -> Result<Self> {
        let settings = &project.settings.pull_request;
        let upstream = task.ask(github.repository(&upstream::require_repo(project)?))?;
        // The named repository, unless it is `upstream` under this name or an older one.
        let other = |name: Option<RepoName>| -> Result<Option<Repository>> {
            let name = name.filter(|name| !name.eq_ignore_ascii_case(&upstream.full_name));
            let found = name.map(|name| task.ask(github.repository(&name))).transpose()?;
            Ok(found.filter(|found| found.full_name != upstream.full_name))
        };
        let named = |remote: &str| project.repo.remote_repo(remote).map(|found| found.name);
        let origin = other(named(ORIGIN))?;
        let fork = match settings.fork.clone().or_else(|| named(settings.remote.as_ref()?)) {
            Some(name) => other(Some(name))?,
            None => origin.clone(),
        };
        let is_origin =
            |repo: &Repository| origin.as_ref().unwrap_or(&upstream).full_name == repo.full_name;
        let remote_of = |repo: &Repository| match project.repo.remote_url(ORIGIN) {
            Some(_) if is_origin(repo) => ORIGIN.to_owned(),
            // The user's credentials are for the protocol that they already use.
            Some(url) if url.starts_with("ssh:") || url.starts_with("git@") => repo.ssh_url.clone(),
            _ => repo.clone_url.clone(),
        };
        let holder = fork.as_ref().unwrap_or(&upstream);
        Ok(Self {
            // A fork's own copy of the branch may be old, or hold commits that are not for upstream.
            base: remote_of(&upstream),
            head: settings.remote.clone().unwrap_or_else(|| remote_of(holder)),
            may_push: holder.may_push,
            fork: fork.map(|fork| fork.full_name),
            repo: upstream.full_name,
            github,
            project,
            task,
        })
    }

    /// Waits for a request about the repository.
    pub fn ask<'s, T, R>(&'s self, request: impl FnOnce(&'s GitHub, &'s RepoName) -> R) -> Result<T>
    where
        R: Future<Output = github::Result<T>>,
    {
        self.task.ask(request(&self.github, &self.repo))
    }

    pub fn pulls_from(&self, head: &Branch) -> Result<Vec<Pull>> {
        self.ask(|github, repo| github.pulls_from(repo, self.fork.as_ref(), head))
    }

    pub fn close(&self, pull: &Pull) -> Result<()> {
        let edit = PullEdit { state: Some(PullState::Closed), ..PullEdit::default() };
        self.ask(|github, repo| github.edit_pull(repo, pull.number, &edit)).map(drop)
    }

    pub fn fetch_base(&self, branch: &Branch) -> Result<CommitId> {
        self.task.progress(&format!("Fetching {branch}"), 0, None);
        self.project.repo.fetch(&self.base, branch)?.ok_or_else(|| {
            Error::input(format!("{} has no branch {branch}", self.repo))
                .with_hint("Name the branch that the pull request should go to, or set `branch`.")
        })
    }

    pub fn tip(&self, head: &Branch) -> Result<Option<CommitId>> {
        Ok(self.project.repo.remote_head(&self.head, head)?)
    }

    /// Absent unless `tip` is one commit on top of `base`'s history that only edits entries.
    pub fn parent_of_edit(&self, tip: &CommitId, base: &CommitId) -> Result<Option<CommitId>> {
        let (repo, dialects) = (&self.project.repo, &self.project.dialects);
        repo.fetch_commit(&self.head, tip)?;
        let [parent] = &repo.parents(tip)?[..] else { return Ok(None) };
        let is_edit = repo.is_ancestor(parent, base)?
            && ingest::only_entries_differ(repo, dialects, parent, tip)?;
        Ok(is_edit.then(|| parent.clone()))
    }

    /// It fails unless the branch is still at `tip`.
    pub fn push(&self, commit: &CommitId, head: &Branch, tip: Option<&CommitId>) -> Result<()> {
        let pushed =
            self.project.repo.push(&self.head, commit, head, tip.map_or(Lease::Absent, Lease::At));
        pushed.map_err(|error| match Error::from(error) {
            error if self.may_push => error,
            error => error.with_hint("Without write access, set `pull_request.fork` to your fork."),
        })
    }
}

/// A pull request's branch, by the convention of its catalog.
pub(crate) fn head_named(
    project: &Project,
    catalog: &CatalogId,
    login: &str,
    name: &str,
) -> Result<Branch> {
    let pattern = project.settings.pull_request.convention(catalog).branch;
    if !pattern.contains("{name}") {
        return Err(Error::input(format!("the branch pattern `{pattern}` lacks {{name}}")));
    }
    Ok(pattern.replace("{login}", login).replace("{name}", name).into())
}
