//! Whether the commit that a user names for a job is the branch's own code.

use std::collections::{HashMap, hash_map::Entry};

use unskip_model::{Branch, CommitId, Job, JobOrigin};

use crate::{Project, Result};

/// The clone must have the commit. The local branch counts as well as the team's, and a branch
/// that the clone lacks cannot say no.
pub(crate) fn is_on_branch(project: &Project, commit: &CommitId, branch: &Branch) -> Result<bool> {
    let repo = &project.repo;
    let Some(head) = repo.branch_head(branch)? else { return Ok(true) };
    for head in [head].into_iter().chain(repo.resolve(&format!("refs/heads/{branch}"))?) {
        if repo.is_ancestor(commit, &head)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// It is asked anew each time, since a commit that was unknown when its job was stored may have been
/// fetched since.
#[derive(Default)]
pub(crate) struct Doubts(HashMap<(CommitId, Branch), Option<String>>);

impl Doubts {
    /// Why a job's passes earn nothing, if they do not.
    pub fn about(&mut self, project: &Project, job: &Job) -> Result<Option<String>> {
        // GitHub has vouched for a job that has a page there.
        let is_on_users_word = job.origin != JobOrigin::Ci && job.url.is_none();
        let Some(commit) = job.commit.as_ref().filter(|_| is_on_users_word) else {
            return Ok(None);
        };
        Ok(match self.0.entry((commit.clone(), job.branch.clone())) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(doubt(project, commit, &job.branch)?).clone(),
        })
    }
}

fn doubt(project: &Project, commit: &CommitId, branch: &Branch) -> Result<Option<String>> {
    if *branch == project.branch && project.store.commit_position(commit)?.is_some() {
        return Ok(None);
    }
    Ok(match project.repo.resolve(commit)? {
        Some(known) if is_on_branch(project, &known, branch)? => None,
        Some(_) => Some(format!("commit {} is not on {branch}", commit.short())),
        None => Some(format!("commit {} is not in this clone", commit.short())),
    })
}

/// The warning for whoever names one.
pub(crate) fn unknown_commit(name: &str) -> String {
    format!("commit {name} is not in this clone, so its passes count only once it has been fetched")
}
