//! Git goes on calling a branch the default long after `origin` has renamed it.

use unskip_git::{ORIGIN, Origin};
use unskip_model::Branch;

use crate::{Project, Result, Task};

/// Asks `origin`, and moves this clone and the database on. Says whether the project has to be
/// opened again. A failure is left for the fetch that follows to report.
pub(crate) fn follow_default_branch(project: &Project, task: &Task) -> bool {
    if project.allow_network().is_err() || project.repo.remote_url(ORIGIN).is_none() {
        return false;
    }
    task.progress("Asking for the default branch", 0, None);
    follow(project).inspect_err(|error| tracing::warn!("default branch: {error}")).unwrap_or(false)
}

fn follow(project: &Project) -> Result<bool> {
    let Some(theirs) = project.repo.ask_default_branch()? else { return Ok(false) };
    if theirs == project.default_branch.name || !is_replaced_by(project, &theirs)? {
        return Ok(false);
    }
    project.repo.set_origin_head(&theirs)?;
    project.settle_branches(true).map(|()| true)
}

/// A user can choose another default for a clone, so one that is still worked on stays.
fn is_replaced_by(project: &Project, theirs: &Branch) -> Result<bool> {
    let Project { repo, default_branch: ours, .. } = project;
    let tip = repo.remote_head(ORIGIN, &ours.name)?;
    // What a work tree calls its default is merely the branch that it is on.
    let is_work_tree = matches!(repo.origin(), Some(Origin::Folder(dir)) if dir.ends_with(".git"));
    if tip.is_some() && (is_work_tree || !ours.is_known) {
        return Ok(false);
    }
    let Some(head) = repo.fetch(ORIGIN, theirs)? else { return Ok(false) };
    Ok(tip.map_or(Ok(true), |tip| repo.is_first_parent(&tip, &head))?)
}
