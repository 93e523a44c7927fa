//! What code a run tested. Passes of the wrong code would be false proof, so whatever cannot be
//! shown to be a followed branch, or that plus catalog edits, is [`Code::Other`].

use unskip_catalog::in_source;
use unskip_git::ORIGIN;
use unskip_model::{Branch, Code, CommitId, RepoName};
use unskip_remote::github::{Comparison, Pull, Run};
use unskip_reports::Checkout;

use super::{
    failure::Step,
    round::Round,
    sources::{Source, same},
};
use crate::{
    Result,
    project::upstream::repo,
    sources::{commit_index::CommitIndex, history, ingest},
};

/// Events whose run tests its head commit. `pull_request_target`, `workflow_run` and the like name
/// the default branch, and can test anything.
pub(super) const DIRECT_EVENTS: [&str; 3] = ["push", "schedule", "workflow_dispatch"];

#[derive(Debug, Clone)]
pub(super) struct Provenance {
    pub branch: Branch,
    pub commit: Option<CommitId>,
    pub code: Code,
    pub pull_request: Option<u64>,
    pub base_commit: Option<CommitId>,
}

impl Provenance {
    /// For a job whose binaries may be of any code. It still belongs to its pull request.
    pub fn into_other_code(self) -> Self {
        let commit = self.commit.filter(|_| self.pull_request.is_some());
        Self { code: Code::Other, commit, ..self }
    }
}

impl Round<'_> {
    /// What the run itself tells, which is asked before any log is downloaded.
    pub(super) async fn provenance(&self, source: &Source, run: &Run) -> Step<Provenance> {
        let is_from_fork =
            || run.head_repository.as_ref().is_some_and(|it| !same(&it.full_name, &source.repo));
        if self.tests_unknown_binaries(run) {
            return Ok(self.unknown());
        }
        if run.event == "pull_request" && source.is_own {
            return self.of_pull_request(source, run).await;
        }
        let is_direct = DIRECT_EVENTS.contains(&run.event.as_str());
        // After a rename the run has the new name, and settings the old one.
        let is_direct = is_direct && (!is_from_fork() || self.is_renamed(source, run).await?);
        match (&run.head_branch, &source.submodule) {
            (Some(branch), _) if is_direct && source.is_own => {
                self.of_branch(source, branch, &run.head_sha).await
            }
            (Some(branch), Some(path)) if is_direct && source.via.is_none() => {
                let is_mainline =
                    *branch == self.lookups.repository(&source.repo).await?.default_branch;
                self.of_submodule(&source.repo, &run.head_sha, path, is_mainline).await
            }
            _ => Ok(self.unknown()),
        }
    }

    /// Corrects the run's word by what one job's log says that it checked out.
    pub(super) async fn refine(
        &self,
        source: &Source,
        run: &Run,
        known: &Provenance,
        checkouts: &[Checkout],
    ) -> Step<Provenance> {
        let of = |repo: &RepoName| {
            checkouts.iter().rfind(|it| it.repo.as_ref().is_some_and(|it| same(it, repo)))
        };
        if let (Some(via), Some(path)) = (&source.via, &source.submodule) {
            let Some(checkout) = of(via).filter(|_| !self.tests_unknown_binaries(run)) else {
                return Ok(self.unknown());
            };
            let mainline = self.lookups.repository(via).await?.default_branch;
            let is_mainline = DIRECT_EVENTS.contains(&run.event.as_str())
                && self.github_has(via, &mainline, &checkout.commit).await?;
            return self.of_submodule(via, &checkout.commit, path, is_mainline).await;
        }
        Ok(match of(&source.repo) {
            Some(Checkout { merge: Some(merge), .. })
                if merge.head == run.head_sha && known.pull_request.is_some() =>
            {
                Provenance { base_commit: Some(merge.base.clone()), ..known.clone() }
            }
            // A dispatch can be told to check out any other commit.
            Some(checkout) if run.event != "pull_request" && checkout.commit != run.head_sha => {
                self.unknown()
            }
            _ => known.clone(),
        })
    }

    fn unknown(&self) -> Provenance {
        let branch = self.project.branch.clone();
        Provenance {
            branch,
            commit: None,
            code: Code::Other,
            pull_request: None,
            base_commit: None,
        }
    }

    fn tests_unknown_binaries(&self, run: &Run) -> bool {
        let prebuilt = &self.project.settings.ci_sync.prebuilt_workflows;
        let title = run.display_title.as_deref().unwrap_or_default();
        // A person can give the same title to a test of an old build, which checks out today's code.
        let is_nightly = run.actor.as_ref().is_some_and(|actor| actor.login.ends_with("[bot]"))
            && self.nightly_titles.as_ref().is_some_and(|nightly| nightly.is_match(title));
        prebuilt.iter().any(|file| Some(file.as_str()) == run.workflow()) && !is_nightly
    }

    async fn is_renamed(&self, source: &Source, run: &Run) -> Step<bool> {
        let present = self.lookups.repository(&source.repo).await?.full_name;
        Ok(run.head_repository.as_ref().is_some_and(|it| same(&it.full_name, &present)))
    }

    pub(super) fn followed(&self) -> impl Iterator<Item = &Branch> {
        self.branches.iter().map(CommitIndex::branch)
    }

    async fn of_branch(
        &self,
        source: &Source,
        branch: &Branch,
        head: &CommitId,
    ) -> Step<Provenance> {
        let other =
            Provenance { branch: branch.clone(), commit: Some(head.clone()), ..self.unknown() };
        if self.followed().any(|followed| followed == branch) {
            return Ok(Provenance { code: Code::Branch, ..other });
        }
        for followed in self.followed() {
            let changes = self.lookups.compare(&source.repo, followed, head).await?;
            if let Some(edits) = changes.filter(|it| self.only_edits_catalog(it, head)) {
                let (branch, base_commit) = (followed.clone(), Some(edits.merge_base));
                return Ok(Provenance { branch, base_commit, code: Code::CatalogEdits, ..other });
            }
        }
        Ok(other)
    }

    /// The files are those of the run's own head, since the pull request may have moved on.
    async fn of_pull_request(&self, source: &Source, run: &Run) -> Step<Provenance> {
        let commit = Some(run.head_sha.clone());
        let Some(pull) = self.pull_request_of(source, run).await? else {
            return Ok(Provenance { commit, ..self.unknown() });
        };
        let changes = self.lookups.compare(&source.repo, &pull.base.sha, &run.head_sha).await?;
        let is_trial = self.followed().any(|followed| *followed == pull.base.branch)
            && changes.as_ref().is_some_and(|it| self.only_edits_catalog(it, &run.head_sha));
        Ok(Provenance {
            branch: pull.base.branch,
            commit,
            code: if is_trial { Code::CatalogEdits } else { Code::Other },
            pull_request: Some(pull.number),
            base_commit: changes.map(|changes| changes.merge_base),
        })
    }

    /// A run's own list of pull requests leaves out closed ones and those from forks.
    async fn pull_request_of(&self, source: &Source, run: &Run) -> Step<Option<Pull>> {
        let Some(branch) = &run.head_branch else { return Ok(None) };
        let fork = run.head_repository.as_ref().map(|it| &it.full_name);
        let mut pulls = self.lookups.pulls_from(&source.repo, fork, branch).await?;
        pulls.retain(|pull| pull.created_at <= run.created_at || pull.head.sha == run.head_sha);
        Ok(pulls.into_iter().max_by_key(|pull| (pull.created_at <= run.created_at, pull.number)))
    }

    /// Off its mainline, the other repository can bring changes of its own, such as a compiler.
    async fn of_submodule(
        &self,
        holder: &RepoName,
        commit: &CommitId,
        path: &str,
        is_mainline: bool,
    ) -> Step<Provenance> {
        let Some(pinned) = self.lookups.submodule_commit(holder, commit, path).await? else {
            return Ok(self.unknown());
        };
        let other = Provenance { commit: Some(pinned.clone()), ..self.unknown() };
        for commits in self.branches.iter().filter(|_| is_mainline) {
            if self.branch_has(commits, &pinned).await? {
                return Ok(Provenance {
                    branch: commits.branch().clone(),
                    code: Code::Branch,
                    ..other
                });
            }
        }
        Ok(other)
    }

    /// A clone that is shallow or behind cannot say no.
    async fn branch_has(&self, commits: &CommitIndex<'_>, commit: &CommitId) -> Step<bool> {
        if commits.has(commit)? {
            return Ok(true);
        }
        match repo(self.project) {
            Some(repo) => self.github_has(&repo, commits.branch(), commit).await,
            None => Ok(false),
        }
    }

    async fn github_has(&self, repo: &RepoName, branch: &Branch, commit: &CommitId) -> Step<bool> {
        Ok(self
            .lookups
            .compare(repo, branch, commit)
            .await?
            .is_some_and(|it| it.merge_base == *commit))
    }

    /// A lit test or a script of TheRock's is code too, so there the paths are not enough.
    fn only_edits_catalog(&self, changes: &Comparison, head: &CommitId) -> bool {
        let Some(paths) = changes.paths.as_ref().filter(|paths| !paths.is_empty()) else {
            return false;
        };
        paths.iter().all(|path| self.project.dialects.at(path).is_some_and(|it| !it.holds_code()))
            || self.only_edits_entries(paths, &changes.merge_base, head).unwrap_or(false)
    }

    /// Any test could have an entry, so commits are fetched only for known catalogs.
    fn only_edits_entries(
        &self,
        paths: &[String],
        base: &CommitId,
        head: &CommitId,
    ) -> Result<bool> {
        let project = self.project;
        let catalogs = history::catalogs(project, &project.branch)?;
        let is_listed =
            |path: &str| project.dialects.catalog_of(path).is_some_and(|id| catalogs.contains(&id));
        if !paths.iter().all(|path| is_listed(path) || in_source::may_be_in(&catalogs, path)) {
            return Ok(false);
        }
        project.repo.fetch_commit(ORIGIN, head)?;
        ingest::only_entries_differ(&project.repo, &project.dialects, base, head)
    }
}
