//! Opens a set of changes as a pull request, once.
//!
//! The branch's name follows from the changes, so GitHub itself remembers what was asked before:
//! a repeat finds the same pull request after a crash, and from another clone.

use std::collections::BTreeSet;

use serde::Serialize;
use ts_rs::TS;
use unskip_catalog::EditAction;
use unskip_model::{Branch, CatalogId, CommitId};
use unskip_remote::github::{NewPull, Pull, PullEdit, PullState};

use super::{
    Preview, comments, draft,
    preview::{Proposal, catalogs, digest},
    remotes::{Remotes, head_named},
    under_way::UnderWay,
};
use crate::{
    Error, ErrorKind, Project, Result, Task,
    project::upstream,
    sources::{
        change_set::{Change, ChangeSet},
        ci,
    },
};

#[derive(Debug, Clone, Default)]
pub struct PullOptions {
    /// Opens it as a draft, whatever the settings say.
    pub draft: bool,
    /// Beside those of the settings.
    pub labels: Vec<String>,
    /// The branch to push, which is overwritten. By default it is named after the changes.
    pub head: Option<Branch>,
    /// If the pull request is open already, replaces its commit, title and description.
    pub rewrite: bool,
    /// That of a preview, which the changed lines must still match.
    pub fingerprint: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct OpenedPull {
    pub number: u64,
    pub url: String,
    pub head: Branch,
    pub commit: CommitId,
    /// False where an earlier request had opened it, or someone else has one with the same re-enables.
    pub created: bool,
    pub merged: bool,
    /// What was pushed, if anything was.
    pub preview: Option<Preview>,
}

impl From<Pull> for OpenedPull {
    fn from(pull: Pull) -> Self {
        Self {
            number: pull.number,
            url: pull.html_url,
            head: pull.head.branch,
            commit: pull.head.sha,
            created: false,
            merged: pull.merged_at.is_some(),
            preview: None,
        }
    }
}

/// It commits on the freshly fetched branch, and leaves the work tree, index and branches alone.
pub fn open_pull_request(
    project: &Project,
    set: &ChangeSet,
    options: &PullOptions,
    task: &Task,
) -> Result<OpenedPull> {
    let github = upstream::client(project)?;
    if let Some((other, set)) = super::elsewhere(project, set, false)? {
        return open_pull_request(&other, &set, options, task);
    }
    task.progress("Asking GitHub", 0, None);
    let user = task.ask(github.user())?;
    let remotes = Remotes::find(project, github, task)?;
    let request = Request { project, set, options, task, remotes };
    let base = request.remotes.fetch_base(request.base_branch())?;
    let (head, earlier) = request.head(user.short_name(), &base)?;

    let open = earlier.iter().find(|pull| pull.state == PullState::Open);
    if let Some(pull) = open.filter(|_| !options.rewrite) {
        request.label(pull)?;
        return Ok(pull.clone().into());
    }
    let merged = earlier.iter().find(|pull| pull.merged_at.is_some());
    let proposal = match (Proposal::new(project, set, Some(&base), task), merged) {
        (Err(error), Some(pull)) if error.kind == ErrorKind::Input && open.is_none() => {
            return Ok(pull.clone().into());
        }
        (proposal, _) => proposal?,
    };
    let proposal = match request.under_way(&proposal, &head)? {
        None => proposal,
        Some((UnderWay { rest: None, .. }, pull)) => return Ok(pull.into()),
        Some((UnderWay { rest: Some(rest), warnings, .. }, _)) => {
            warnings.into_iter().for_each(|warning| task.warn(warning));
            Proposal::new(project, &rest, Some(&base), task)?
        }
    };
    proposal.preview.expect(options.fingerprint.as_deref())?;
    let commit = proposal.commit(project, &base)?;
    comments::require_none(&comments::unread(project, &proposal.lifted, task)?)?;
    request.push(&commit, &head, &base)?;
    let (pull, created) = request.publish(&proposal.preview, head, open)?;
    let mut pushed = pull.clone();
    (pushed.base.sha, pushed.head.sha) = (base, commit.clone());
    ci::note_pull(project, &request.remotes.repo, &pushed)?;
    request.label(&pull)?;
    Ok(OpenedPull { commit, created, preview: Some(proposal.preview), ..pull.into() })
}

struct Request<'a> {
    project: &'a Project,
    set: &'a ChangeSet,
    options: &'a PullOptions,
    task: &'a Task,
    remotes: Remotes<'a>,
}

impl Request<'_> {
    fn base_branch(&self) -> &Branch {
        self.set.branch(self.project)
    }

    /// The branch to use, and the pull requests that the same request led to before.
    fn head(&self, login: &str, base: &CommitId) -> Result<(Branch, Vec<Pull>)> {
        if let Some(head) = &self.options.head {
            return Ok((head.clone(), self.remotes.pulls_from(head)?));
        }
        let catalogs = catalogs(self.project, self.set, Some(base))?;
        let catalog_ids = draft::catalog_ids(&self.project.dialects, &catalogs, self.set)?;
        let name =
            name(self.base_branch(), self.set, if catalogs.len() > 1 { &catalog_ids } else { &[] });
        let first = head_named(self.project, &catalog_ids[0], login, &name)?;
        // A closed pull request keeps its branch, and the same changes start again on another.
        let (mut head, mut earlier) = (first.clone(), Vec::new());
        loop {
            let pulls = self.remotes.pulls_from(&head)?;
            let is_usable = pulls.is_empty() || pulls.iter().any(|it| it.state == PullState::Open);
            earlier.splice(..0, pulls);
            if is_usable {
                return Ok((head, earlier));
            }
            head = format!("{first}-{}", earlier.len() + 1).into();
        }
    }

    /// What others' open pull requests do of it, with the oldest of them.
    fn under_way(&self, proposal: &Proposal, head: &Branch) -> Result<Option<(UnderWay, Pull)>> {
        let Self { project, set, task, remotes: Remotes { github, repo, .. }, .. } = self;
        if set.changes.iter().all(|change| change.action != EditAction::Enable) {
            return Ok(None);
        }
        let open = ci::read_open_pulls(project, github, repo, self.base_branch(), task)?;
        let lifting = ci::lifting_pulls(&project.store, repo, Some(head))?;
        let under_way = UnderWay::find(set, self.base_branch(), &proposal.draft, &lifting);
        let first = open
            .into_iter()
            .find(|pull| Some(pull.number) == under_way.as_ref().map(|it| it.first));
        Ok(under_way.zip(first))
    }

    fn push(&self, commit: &CommitId, head: &Branch, base: &CommitId) -> Result<()> {
        if head == self.base_branch() {
            return Err(Error::input(format!("a pull request cannot come from {head} itself")));
        }
        self.task.check()?;
        self.task.progress(&format!("Pushing {head}"), 0, None);
        let present = self.remotes.tip(head)?;
        // A run that died after its push left one commit, which may go. Anything more is someone's work.
        if let Some(tip) = present.as_ref().filter(|_| self.options.head.is_none())
            && self.remotes.parent_of_edit(tip, base)?.is_none()
        {
            return Err(Error::refused(format!(
                "the branch {head} has commits that Unskip did not make"
            ))
            .with_hint("Open its pull request yourself, or delete the branch and ask again."));
        }
        self.remotes.push(commit, head, present.as_ref())
    }

    fn publish(
        &self,
        preview: &Preview,
        head: Branch,
        open: Option<&Pull>,
    ) -> Result<(Pull, bool)> {
        let (title, body) = (preview.title.clone(), preview.body.clone());
        self.task.progress("Opening the pull request", 0, None);
        if let Some(pull) = open {
            let edit = PullEdit { title: Some(title), body: Some(body), state: None };
            let edited =
                self.remotes.ask(|github, repo| github.edit_pull(repo, pull.number, &edit))?;
            return Ok((edited, false));
        }
        let (fork, base) = (self.remotes.fork.clone(), self.base_branch().clone());
        let draft = self.options.draft || self.project.settings.pull_request.draft;
        let new = NewPull { title, body, head, fork, base, draft };
        let opened = self.remotes.ask(|github, repo| github.open_pull(repo, &new))?;
        Ok((opened.pull, opened.is_new))
    }

    /// Labelling needs rights that a fork's owner lacks, and the pull request stands without it.
    fn label(&self, pull: &Pull) -> Result<()> {
        let wanted = self.project.settings.pull_request.labels.iter().chain(&self.options.labels);
        let is_missing = |name: &&String| !pull.labels.contains(name);
        let missing: Vec<String> = wanted.filter(is_missing).cloned().collect();
        let Remotes { github, repo, .. } = &self.remotes;
        if let Err(error) = self.task.try_ask(github.add_labels(repo, pull.number, &missing))? {
            self.task.warn(format!("#{} could not be labelled: {error}", pull.number));
        }
        Ok(())
    }
}

/// The same for the same changes in any order. A disable is the same whatever its reason's wording.
/// `catalog_ids` has the catalog of each change, where there are several to tell apart.
fn name(base: &Branch, set: &ChangeSet, catalog_ids: &[CatalogId]) -> String {
    let identity = |(at, Change { test, target, action, .. }): (usize, &Change)| {
        let (verb, words) = match action {
            EditAction::Enable => ("enable", ""),
            EditAction::Lift => ("lift", ""),
            EditAction::Disable { .. } => ("disable", ""),
            EditAction::Require { .. } => ("require", ""),
            EditAction::MarkUnsupported { .. } => ("unsupported", ""),
            EditAction::SetReason { reason } => ("reason", reason.as_str()),
            EditAction::AddTicket { ticket } => ("ticket", ticket.as_str()),
        };
        let parts = [verb, test.trim(), target.trim(), words].into_iter();
        parts.chain(catalog_ids.get(at).map(CatalogId::as_str)).map(str::to_owned).collect()
    };
    let changes: BTreeSet<Vec<String>> = set.changes.iter().enumerate().map(identity).collect();
    let context = [base.as_str(), if set.lift_blockers { "lift" } else { "" }];
    let hash = digest(changes.iter().flatten().map(String::as_str).chain(context));
    let first = changes.first().and_then(|parts| parts.first_chunk().cloned());
    let [verb, test] = first.unwrap_or_default();
    let words =
        test.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let slug: String =
        words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(40).collect();
    format!("unskip-{verb}-{}-{}", slug.trim_end_matches('-'), &hash[..8])
}
