//! Which commits a branch has, and which of them contain which. Bringing it up to date takes a fixed
//! number of git processes, and asking it takes none.

use std::collections::HashMap;

use unskip_git::Repository;
use unskip_model::{Branch, CommitId, CommitPlace, Job};
use unskip_store::Store;

use crate::Result;

/// The team's copy of the branch, so a commit that was never pushed is not in it.
pub(crate) struct CommitIndex<'a> {
    store: &'a Store,
    branch: Branch,
}

/// Commits with their parents, parents first.
type Graph = Vec<(CommitId, Vec<CommitId>)>;

impl<'a> CommitIndex<'a> {
    /// As it was last brought up to date.
    pub fn stored(store: &'a Store, branch: &Branch) -> Self {
        Self { store, branch: branch.clone() }
    }

    /// Extends it to the branch's head, or replaces it after a force-push.
    pub fn refreshed(store: &'a Store, repo: &Repository, branch: &Branch) -> Result<Self> {
        let index = Self::stored(store, branch);
        let Some(head) = repo.branch_head(branch)? else { return Ok(index) };
        let (mut first, mut graph) = (0, Graph::new());
        if let Some((last, position)) = store.indexed_head(branch)?
            && !index.has_been_deepened(repo)?
        {
            if last == head {
                return Ok(index);
            }
            graph = repo.graph(Some(&last), &head)?;
            let oldest = first_parents(&graph).first().map(|&at| &graph[at].1);
            if oldest.and_then(|parents| parents.first()) == Some(&last) {
                first = position + 1;
            }
        }
        if first == 0 {
            graph = repo.graph(None, &head)?;
        }
        store.index_commits(branch, first, &index.places(graph, first)?)?;
        Ok(index)
    }

    pub fn branch(&self) -> &Branch {
        &self.branch
    }

    /// Absent if the commit is not on the branch, as far as this clone can tell.
    pub fn place(&self, commit: &CommitId) -> Result<Option<CommitPlace>> {
        Ok(self.store.commit_place(&self.branch, commit)?)
    }

    /// That of the branch's commit whose code the job ran.
    pub fn place_of(&self, job: &Job) -> Result<Option<CommitPlace>> {
        Ok(job.branch_commit().map(|commit| self.place(commit)).transpose()?.flatten())
    }

    /// Among the branch's first parents, the oldest first.
    pub fn position(&self, commit: &CommitId) -> Result<Option<u32>> {
        Ok(self.place(commit)?.and_then(CommitPlace::position))
    }

    pub fn has(&self, commit: &CommitId) -> Result<bool> {
        Ok(self.place(commit)?.is_some())
    }

    /// Also true of a commit that was force-pushed away, or that only a deeper clone has.
    pub fn ever_had(&self, commit: &CommitId) -> Result<bool> {
        Ok(self.has(commit)? || self.store.is_former_commit(&self.branch, commit)?)
    }

    /// Whether what was the oldest commit of a shallow clone has parents now.
    fn has_been_deepened(&self, repo: &Repository) -> Result<bool> {
        let Some(oldest) = self.store.oldest_indexed_commit(&self.branch)? else {
            return Ok(false);
        };
        Ok(repo.resolve(&format!("{oldest}^"))?.is_some())
    }

    /// The graph's oldest first parent gets the position `first`.
    fn places(&self, graph: Graph, first: u32) -> Result<Vec<(CommitId, CommitPlace)>> {
        let at: HashMap<_, _> = graph.iter().enumerate().map(|(at, it)| (&it.0, at)).collect();
        let mut places: Vec<Option<CommitPlace>> = vec![None; graph.len()];
        for (position, on_line) in (first..).zip(first_parents(&graph)) {
            places[on_line] = Some(CommitPlace::first_parent(position));
            let mut merged = Vec::from_iter(graph[on_line].1.iter().skip(1));
            while let Some(commit) = merged.pop() {
                if let Some(&index) = at.get(commit).filter(|&&index| places[index].is_none()) {
                    places[index] = Some(CommitPlace { joined: position, base: None });
                    merged.extend(&graph[index].1);
                }
            }
        }
        for (index, (_, parents)) in graph.iter().enumerate() {
            let Some(mut place) = places[index].filter(|it| it.base.is_none()) else { continue };
            for parent in parents {
                let known = match at.get(parent) {
                    Some(&parent) => places[parent],
                    None => self.place(parent)?,
                };
                place.base = place.base.max(known.and_then(|it| it.base));
            }
            places[index] = Some(place);
        }
        let placed = graph.into_iter().zip(places);
        Ok(placed.filter_map(|((commit, _), place)| Some((commit, place?))).collect())
    }
}

/// Where in the graph the first parents of its last commit are, the oldest first.
fn first_parents(graph: &Graph) -> Vec<usize> {
    let mut wanted = graph.last().map(|(head, _)| head);
    let mut line = Vec::new();
    for (index, (commit, parents)) in graph.iter().enumerate().rev() {
        if wanted == Some(commit) {
            line.push(index);
            wanted = parents.first();
        }
    }
    line.reverse();
    line
}
