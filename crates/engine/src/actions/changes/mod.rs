//! Edits to a catalog: previewed, written to the work tree, or opened as a pull request.

mod background;
mod comments;
mod commit;
mod description;
mod diff;
mod draft;
mod errors;
pub(crate) mod files;
mod linked_tickets;
mod name_clashes;
mod preview;
mod pull_request;
mod remotes;
mod under_way;
pub(crate) mod work_tree;

use crate::{
    Project, Result,
    sources::{blockers, change_set::ChangeSet},
};

pub use self::{
    comments::{PreviewComment, mark_comments_read},
    diff::FileDiff,
    preview::{Destination, PastBounce, Preview, StillBlocked, preview, write},
    pull_request::{OpenedPull, PullOptions, open_pull_request},
};
pub(crate) use self::{
    commit::commit_on_base,
    description::within as lines_within,
    preview::{preview_whole, require_comments_read, unread_comments},
    remotes::{Remotes, head_named},
};

/// A companion's own project, and the set as that project sees it.
fn elsewhere(
    project: &Project,
    set: &ChangeSet,
    on_disk: bool,
) -> Result<Option<(Project, ChangeSet)>> {
    let Some(repo) = &set.repository else { return Ok(None) };
    let other = blockers::companion(project, repo, on_disk)?;
    Ok(Some((other, ChangeSet { repository: None, ..set.clone() })))
}
