//! Which jobs' commits contain a re-enable, from one walk of the branch.

use std::collections::HashMap;

use unskip_model::{Branch, Code, CommitId, Job};

use crate::{Project, Result};

/// For each commit, the latest of the branch's first parents that it contains.
pub(super) struct Ancestry(HashMap<CommitId, usize>);

impl Ancestry {
    /// Covers `oldest`, the branch's commits since, and those of `jobs` that git knows.
    pub fn load(
        project: &Project,
        branch: &Branch,
        oldest: &CommitId,
        jobs: &[Job],
    ) -> Result<Self> {
        let repo = &project.repo;
        let Some(head) = repo.branch_head(branch)? else { return Ok(Self(HashMap::new())) };
        let line = [oldest.clone()].into_iter().chain(repo.first_parents(Some(oldest), &head)?);
        let mut positions: HashMap<_, _> = line.zip(0..).collect();

        let mut strays: Vec<_> = jobs.iter().filter_map(tested_commit).cloned().collect();
        strays.retain(|commit| !positions.contains_key(commit));
        strays.sort();
        strays.dedup();
        for stray in repo.commits(&strays)? {
            let base = repo.merge_base(&stray.id, &head)?;
            let position = base.and_then(|base| positions.get(&base).copied());
            positions.extend(position.map(|position| (stray.id, position)));
        }
        Ok(Self(positions))
    }

    /// A job whose commit is unknown contains nothing.
    pub fn contains(&self, job: &Job, commit: &CommitId) -> bool {
        let tested = tested_commit(job).and_then(|tested| self.0.get(tested));
        tested.zip(self.0.get(commit)).is_some_and(|(tested, wanted)| tested >= wanted)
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
