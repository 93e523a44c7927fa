//! Puts the commits that began disables, or ended them, in their places on their branches.

use std::collections::{HashMap, HashSet};

use unskip_model::{Branch, Commit, CommitId, CommitPlace, Since};
use unskip_triage::judgement::Change;

use crate::{Project, Result, commit_index::CommitIndex, ingest};

pub(crate) struct Changes<'a> {
    project: &'a Project,
    indexes: HashMap<Branch, CommitIndex<'a>>,
    shallow_boundary: Option<HashSet<CommitId>>,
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
        Ok(Self { project, indexes, shallow_boundary: None })
    }

    pub fn index(&self, branch: &Branch) -> &CommitIndex<'a> {
        &self.indexes[branch]
    }

    pub fn of(&mut self, branch: &Branch, commit: &Commit) -> Result<Change> {
        let mut place = self.index(branch).place(&commit.id)?;
        if place.is_none() && !self.shallow_boundary()?.is_empty() {
            // History remembers it from a deeper clone, so all that this one has came after it.
            place = Some(CommitPlace::first_parent(0));
        }
        Ok(Change { place, at: Some(commit.at) })
    }

    pub fn of_disable(&mut self, branch: &Branch, since: &Since) -> Result<Change> {
        let change = self.of(branch, &since.commit)?;
        let is_cut_off = since.at_least && self.shallow_boundary()?.contains(&since.commit.id);
        Ok(Change { at: change.at.filter(|_| !is_cut_off), ..change })
    }

    fn shallow_boundary(&mut self) -> Result<&HashSet<CommitId>> {
        let known = self.shallow_boundary.take();
        let boundary = known.map_or_else(|| self.project.repo.shallow_boundary(), Ok)?;
        Ok(self.shallow_boundary.insert(boundary))
    }
}
