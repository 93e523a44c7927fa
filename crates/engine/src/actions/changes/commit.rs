//! A set of changes as a commit on the freshly fetched branch. No branch points at it yet.

use unskip_git::{FileEdit, NewCommit};
use unskip_model::CommitId;

use super::{Preview, Remotes, preview::Proposal};
use crate::{Error, Project, Result, Task, sources::change_set::ChangeSet};

pub(crate) fn commit_on_base(
    project: &Project,
    set: &ChangeSet,
    remotes: &Remotes,
    task: &Task,
) -> Result<(CommitId, Preview)> {
    let base = remotes.fetch_base(set.branch(project))?;
    let proposal = Proposal::new(project, set, Some(&base), task)?;
    Ok((proposal.commit(project, &base)?, proposal.preview))
}

impl Proposal {
    pub(super) fn commit(&self, project: &Project, base: &CommitId) -> Result<CommitId> {
        let files = self.draft.replacements.iter().map(|replacement| &replacement.new);
        let edits: Vec<_> = files.map(|file| FileEdit::write(file.path(), file.bytes())).collect();
        if edits.is_empty() {
            return Err(Error::refused(
                "the catalog says all this already, so nothing would change",
            ));
        }
        Ok(project.repo.commit(&NewCommit {
            parents: std::slice::from_ref(base),
            edits: &edits,
            message: &self.commit_message,
            at: Some(project.now()),
        })?)
    }
}
