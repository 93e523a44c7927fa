//! Which jobs' commits contain a re-enable, from one walk of the branch.

use std::collections::{BTreeSet, HashMap};

use unskip_git::Repository;
use unskip_model::{Branch, Code, CommitId, Job};

use crate::{Project, Result};

pub(super) struct Ancestry<'a> {
    repo: &'a Repository,
    head: Option<CommitId>,
    /// For each commit, the latest of the branch's first parents that it contains.
    positions: HashMap<CommitId, usize>,
}

impl<'a> Ancestry<'a> {
    /// Covers `oldest` and the branch's commits since.
    pub fn load(project: &'a Project, branch: &Branch, oldest: &CommitId) -> Result<Self> {
        let (repo, mut positions) = (&project.repo, HashMap::new());
        let head = repo.branch_head(branch)?;
        if let Some(head) = &head {
            let line = [oldest.clone()].into_iter().chain(repo.first_parents(Some(oldest), head)?);
            positions.extend(line.zip(0..));
        }
        Ok(Self { repo, head, positions })
    }

    /// Adds the commits of `jobs` that are off the line, where git knows them.
    pub fn learn<'j>(&mut self, jobs: impl IntoIterator<Item = &'j Job>) -> Result<()> {
        let Some(head) = &self.head else { return Ok(()) };
        let tested = jobs.into_iter().filter_map(tested_commit);
        let strays: BTreeSet<_> = tested.filter(|it| !self.positions.contains_key(*it)).collect();
        for stray in self.repo.commits(&Vec::from_iter(strays.into_iter().cloned()))? {
            let base = self.repo.merge_base(&stray.id, head)?;
            let position = base.and_then(|base| self.positions.get(&base).copied());
            self.positions.extend(position.map(|position| (stray.id, position)));
        }
        Ok(())
    }

    /// A job whose commit is unknown contains nothing.
    pub fn contains(&self, job: &Job, commit: &CommitId) -> bool {
        let tested = tested_commit(job).and_then(|tested| self.positions.get(tested));
        tested.zip(self.positions.get(commit)).is_some_and(|(tested, wanted)| tested >= wanted)
    }
}

/// The commit of the branch whose code a job ran.
fn tested_commit(job: &Job) -> Option<&CommitId> {
    match job.code {
        Code::Branch => job.commit.as_ref(),
        Code::CatalogEdits => job.base_commit.as_ref().or(job.commit.as_ref()),
        Code::Other => None,
    }
}
