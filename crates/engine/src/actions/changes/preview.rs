//! What a set of changes would do, and doing it to the work tree.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;
use unskip_catalog::marks;
use unskip_model::{Blocker, CatalogId, CommitId, Disable, Entry, Target, TestName};

use super::{
    FileDiff,
    background::Background,
    comments::{self, PreviewComment},
    description::Description,
    draft::Draft,
    files, name_clashes,
    under_way::UnderWay,
    work_tree,
};
use crate::{
    Error, Project, Result, Task,
    project::{digest::hex, upstream},
    sources::{
        change_set::{ChangeSet, StaleReason},
        ci,
        history::{self, Catalogs},
    },
};

/// Which version of the catalog is edited.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Destination {
    /// The files on disk.
    WorkTree,
    /// The head of the branch, as last fetched.
    PullRequest,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Preview {
    /// The diffs of all the files.
    pub diff: String,
    pub files: Vec<FileDiff>,
    pub warnings: Vec<String>,
    pub blockers: Vec<StillBlocked>,
    /// The changes in other repositories that would lift their blockers. Each is used as any set is.
    pub companions: Vec<ChangeSet>,
    pub bounces: Vec<PastBounce>,
    pub stale_reasons: Vec<StaleReason>,
    /// What the tickets of the re-enabled tests say. It is for the user's eyes only.
    pub comments: Vec<PreviewComment>,
    pub title: String,
    pub body: String,
    /// Handing it back makes sure that what is done is what was shown.
    pub fingerprint: String,
}

/// Something that keeps a re-enabled test from running.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct StillBlocked {
    pub test: TestName,
    pub target: Target,
    pub why: String,
    /// The test and target that a `lift` change would have to name, if one can.
    pub lift: Option<(TestName, Target)>,
}

impl StillBlocked {
    pub(super) fn new(entry: &Entry, blocker: &Blocker) -> Self {
        let Blocker { why, lift } = blocker.clone();
        Self { test: entry.test.clone(), target: entry.target.clone(), why, lift }
    }
}

/// An earlier re-enable of the same test that did not last.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PastBounce {
    pub test: TestName,
    pub target: Target,
    /// "re-enabled 2024-09-13, off again 11 days later".
    pub sentence: String,
}

/// Makes no change of its own, and reaches no host but for the files that a partial clone lacks.
pub fn preview(
    project: &Project,
    set: &ChangeSet,
    destination: Destination,
    task: &Task,
) -> Result<Preview> {
    if let Some((other, set)) =
        super::elsewhere(project, set, destination == Destination::WorkTree)?
    {
        return preview(&other, &set, destination, task);
    }
    if destination == Destination::WorkTree {
        return Ok(Proposal::new(project, set, None, task)?.preview);
    }
    let (base, repo) = (local_head(project, set)?, upstream::repo(project));
    let open = repo.map(|repo| ci::lifting_pulls(&project.store, &repo, None)).transpose()?;
    let whole = Proposal::new(project, set, Some(&base), task)?;
    let under_way = open.and_then(|it| UnderWay::find(set, set.branch(project), &whole.draft, &it));
    let Some(UnderWay { warnings, rest, .. }) = under_way else { return Ok(whole.preview) };
    let rest = rest.map(|rest| Proposal::new(project, &rest, Some(&base), task)).transpose()?;
    let mut preview = rest.unwrap_or(whole).preview;
    preview.warnings.splice(..0, warnings);
    Ok(preview)
}

/// For a pull request that makes all these changes, whichever others do too.
pub(crate) fn preview_whole(project: &Project, set: &ChangeSet, task: &Task) -> Result<Preview> {
    Ok(Proposal::new(project, set, Some(&local_head(project, set)?), task)?.preview)
}

/// Edits the work tree. With a preview's fingerprint, it refuses if a file has changed since.
pub fn write(
    project: &Project,
    set: &ChangeSet,
    fingerprint: Option<&str>,
    task: &Task,
) -> Result<Preview> {
    if let Some((other, set)) = super::elsewhere(project, set, true)? {
        return write(&other, &set, fingerprint, task);
    }
    let Proposal { draft, preview, .. } = Proposal::new(project, set, None, task)?;
    preview.expect(fingerprint)?;
    task.check()?;
    work_tree::replace(project, &draft.replacements)?;
    Ok(preview)
}

/// The comments that would hold up a pull request of these changes.
pub(crate) fn unread_comments(
    project: &Project,
    set: &ChangeSet,
    task: &Task,
) -> Result<Vec<PreviewComment>> {
    let proposal = Proposal::new(project, set, Some(&local_head(project, set)?), task)?;
    comments::unread(project, &proposal.lifted, task)
}

pub(crate) fn require_comments_read(project: &Project, set: &ChangeSet, task: &Task) -> Result<()> {
    comments::require_none(&unread_comments(project, set, task)?)
}

fn local_head(project: &Project, set: &ChangeSet) -> Result<CommitId> {
    let branch = set.branch(project);
    project.repo.branch_head(branch)?.ok_or_else(|| {
        Error::input(format!("this checkout has no branch {branch}"))
            .with_hint("Check the name, and run `unskip sync` to fetch it.")
    })
}

/// Changes that are ready to leave.
pub(super) struct Proposal {
    pub draft: Draft,
    pub preview: Preview,
    pub commit_message: String,
    pub lifted: Vec<Disable>,
}

impl Proposal {
    /// On a commit, or else on the work tree.
    pub fn new(
        project: &Project,
        set: &ChangeSet,
        base: Option<&CommitId>,
        task: &Task,
    ) -> Result<Self> {
        if base.is_none() {
            work_tree::undo_interrupted(project, task)?;
        }
        let draft = Draft::new(project, &catalogs(project, set, base)?, set)?;
        let background = Background::gather(project, set.branch(project), &draft, task)?;
        let description = Description::new(project, set, base, &draft, &background)?;
        let files: Vec<FileDiff> = draft.replacements.iter().map(FileDiff::of).collect();
        let about_pull = base.map(|_| description.warnings).unwrap_or_default();
        let clashes = name_clashes::warnings(project, &draft)?;
        let lifted = background.lifted(&draft);
        let preview = Preview {
            comments: comments::gather(project, &lifted)?,
            diff: files.iter().map(|file| file.diff.as_str()).collect(),
            fingerprint: match base {
                // Others' edits elsewhere in a busy file are no reason to refuse a pull request.
                Some(_) => digest(files.iter().flat_map(FileDiff::changed_lines)),
                None => digest(draft.replacements.iter().map(|it| it.old.bytes())),
            },
            files,
            warnings: [draft.warnings.clone(), clashes, background.warnings, about_pull].concat(),
            blockers: background.blockers,
            companions: background.companions,
            bounces: background.bounces,
            stale_reasons: draft.stale_reasons.clone(),
            title: description.title,
            body: description.body,
        };
        Ok(Self { draft, preview, lifted, commit_message: description.commit_message })
    }
}

pub(super) fn catalogs(
    project: &Project,
    set: &ChangeSet,
    base: Option<&CommitId>,
) -> Result<Catalogs> {
    match base {
        Some(commit) => {
            let known = project.store.all_catalogs()?;
            let among =
                |path: &str| known.is_empty() || unskip_catalog::in_source::may_be_in(&known, path);
            let catalogs = history::catalogs_at(&project.repo, &project.dialects, commit, &among)?;
            files::require_some(catalogs, set.branch(project))
        }
        None => {
            let (repo, dialects) = (&project.repo, &project.dialects);
            let named: Option<Vec<_>> = set.changes.iter().map(|it| it.catalog.as_ref()).collect();
            let of_lists = |named: &Vec<&CatalogId>| !named.iter().copied().any(marks::is_catalog);
            if let Some(named) = named.filter(of_lists) {
                let lists = files::lists_in_work_tree(repo, dialects)?;
                if named.into_iter().all(|catalog| lists.contains_key(catalog)) {
                    return Ok(lists);
                }
            }
            files::require_some(files::in_work_tree(repo, dialects)?, "the work tree")
        }
    }
}

impl Preview {
    pub(super) fn expect(&self, fingerprint: Option<&str>) -> Result<()> {
        match (fingerprint, self.files.as_slice()) {
            (None, _) => Ok(()),
            (Some(shown), _) if shown == self.fingerprint => Ok(()),
            (_, [only]) => Err(work_tree::changed_meanwhile(&only.path)),
            _ => Err(work_tree::changed_meanwhile("the catalog")),
        }
    }
}

pub(super) fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part);
        hasher.update([0]);
    }
    hex(&hasher.finalize())
}
