//! Names of commits, and how commits are related.

use std::{collections::HashSet, fs, io};

use unskip_model::{Branch, CommitId};

use crate::{ORIGIN, Repository, Result};

impl Repository {
    /// The commit that a hash, tag, branch or expression names, if this clone has it.
    pub fn resolve(&self, revision: &str) -> Result<Option<CommitId>> {
        let commit = format!("{revision}^{{commit}}");
        let args = ["--verify", "--quiet", "--end-of-options", &commit];
        Ok(self.ask("rev-parse", &args)?.map(CommitId::from))
    }

    /// What the team has on a branch: `origin`'s copy as last fetched, else the local branch,
    /// else the tag or commit of that name.
    pub fn branch_head(&self, branch: &Branch) -> Result<Option<CommitId>> {
        // `rev-list` would take `a..b` for a range, and fail on a prefixed `a@{upstream}`.
        if *branch == "HEAD" || branch.contains("..") || branch.contains("@{") {
            return self.resolve(branch);
        }
        let [theirs, ours, any] = [&format!("refs/remotes/{ORIGIN}/"), "refs/heads/", ""]
            .map(|prefix| format!("{prefix}{branch}^{{commit}}"));
        let options = ["--no-walk=unsorted", "--ignore-missing", "--end-of-options"];
        let found =
            self.ask("rev-list", &[&options[..], &[&theirs, &ours, &any, "--"]].concat())?;
        Ok(found.unwrap_or_default().lines().next().map(CommitId::from))
    }

    /// The tags, and the branches here or on `origin` that start with `prefix`, newest first.
    pub fn tags_and_branches(&self, prefix: &str) -> Result<Vec<Branch>> {
        let git = self.git("for-each-ref").args(["--sort=-creatordate", "--format=%(refname)"]);
        let (refs, theirs) = (git.text()?, format!("refs/remotes/{ORIGIN}/"));
        let names = refs.lines().filter_map(|name| {
            let branch = name.strip_prefix("refs/heads/").or(name.strip_prefix(&theirs));
            branch.filter(|branch| branch.starts_with(prefix)).or(name.strip_prefix("refs/tags/"))
        });
        let mut seen = HashSet::new();
        Ok(names.filter(|name| seen.insert(*name)).map(Branch::from).collect())
    }

    /// Whether `commit` is `ancestor` or contains it. Both must be in this clone.
    pub fn is_ancestor(&self, ancestor: &CommitId, commit: &CommitId) -> Result<bool> {
        let git = self.git("merge-base").args(["--is-ancestor"]).operands([&**ancestor, commit]);
        Ok(git.answer()?.is_some())
    }

    pub fn merge_base(&self, one: &CommitId, other: &CommitId) -> Result<Option<CommitId>> {
        Ok(self.git("merge-base").operands([&**one, other]).answer()?.map(CommitId::from))
    }

    pub fn parents(&self, commit: &CommitId) -> Result<Vec<CommitId>> {
        self.rev_list(&["--no-walk=unsorted"], &format!("{commit}^@"))
    }

    /// The first parents of `head`, itself included, oldest first. With `after`, only those that
    /// `after` does not contain.
    pub fn first_parents(
        &self,
        after: Option<&CommitId>,
        head: &CommitId,
    ) -> Result<Vec<CommitId>> {
        self.rev_list(&["--first-parent", "--reverse"], &range(after, head))
    }

    /// Whether `commit` is `head` or one of its first parents. Unlike ancestry, this is false for
    /// a commit that only arrived through a merge, and for one that this clone no longer has.
    pub fn is_first_parent(&self, commit: &CommitId, head: &CommitId) -> Result<bool> {
        if self.resolve(commit)?.is_none() {
            return Ok(false);
        }
        Ok(match self.first_parents(Some(commit), head)?.first() {
            Some(next) => self.resolve(&format!("{next}^"))?.as_ref() == Some(commit),
            None => commit == head,
        })
    }

    /// Each commit of `head` that `after` does not contain, with its parents. Parents come first.
    /// An `after` that this clone lacks leaves nothing out.
    pub fn graph(
        &self,
        after: Option<&CommitId>,
        head: &CommitId,
    ) -> Result<Vec<(CommitId, Vec<CommitId>)>> {
        let options = ["--ignore-missing", "--parents", "--topo-order", "--reverse"];
        let git = self.git("rev-list").env("GIT_NO_LAZY_FETCH", "1").args(options);
        let revisions = [head.to_string()].into_iter().chain(after.map(|it| format!("^{it}")));
        let text = git.operands(revisions).pathspecs(&[]).text()?;
        let commit = |line: &str| {
            let mut ids = line.split(' ').map(CommitId::from);
            Some((ids.next()?, ids.collect()))
        };
        Ok(text.lines().filter_map(commit).collect())
    }

    fn rev_list(&self, options: &[&str], revisions: &str) -> Result<Vec<CommitId>> {
        let text =
            self.git("rev-list").args(options).operands([revisions]).pathspecs(&[]).text()?;
        Ok(text.lines().map(CommitId::from).collect())
    }

    /// The commits at which a shallow clone's history is cut off. A full clone has none.
    pub fn shallow_boundary(&self) -> Result<HashSet<CommitId>> {
        match fs::read_to_string(self.common_dir().join("shallow")) {
            Ok(text) => Ok(text.lines().map(CommitId::from).collect()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(HashSet::new()),
            Err(error) => Err(error.into()),
        }
    }
}

pub(crate) fn range(after: Option<&CommitId>, head: &CommitId) -> String {
    after.map_or_else(|| head.to_string(), |after| format!("{after}..{head}"))
}
