//! Puts the commits that began disables, or ended them, in their places on their branches.

use std::collections::{HashMap, HashSet};

use unskip_model::{Branch, Commit, CommitPlace, Disable};
use unskip_triage::judgement::Change;

use super::Subject;
use crate::{
    Project, Result,
    sources::{commit_index::CommitIndex, history, ingest},
};

pub(crate) struct Changes<'a> {
    project: &'a Project,
    indexes: HashMap<Branch, CommitIndex<'a>>,
}

impl<'a> Changes<'a> {
    /// Brings the branches' indexes up to date.
    pub fn on<'b>(
        project: &'a Project,
        branches: impl IntoIterator<Item = &'b Branch>,
    ) -> Result<Self> {
        let mut indexes = HashMap::new();
        for branch in HashSet::<&Branch>::from_iter(branches) {
            indexes.insert(branch.clone(), ingest::refresh(project, branch)?);
        }
        Ok(Self { project, indexes })
    }

    pub fn index(&self, branch: &Branch) -> &CommitIndex<'a> {
        &self.indexes[branch]
    }

    pub fn of(&self, branch: &Branch, commit: &Commit) -> Result<Change> {
        let index = self.index(branch);
        let mut place = index.place(&commit.id)?;
        if place.is_none()
            && let Some(head) = history::head(self.project, branch)?
            && index.has(&head)?
        {
            // History remembers it from before a cut or a squash, so all that is left came after it.
            place = Some(CommitPlace::first_parent(0));
        }
        Ok(Change::new(place, Some(commit.at)))
    }

    pub fn of_disable(&self, disable: &Disable, subject: &Subject) -> Result<Change> {
        let earlier =
            subject.first_disabled.as_ref().map(|commit| self.of(&disable.branch, commit));
        Ok(Change {
            at: (!subject.is_undated).then_some(subject.since),
            failures_from: earlier.transpose()?.and_then(|change| change.place),
            ..self.of(&disable.branch, &disable.since.commit)?
        })
    }
}
