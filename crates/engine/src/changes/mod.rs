//! Edits to a catalog: previewed, written to the work tree, or opened as a pull request.

mod background;
mod commit;
mod description;
mod diff;
mod draft;
mod errors;
pub(crate) mod files;
mod preview;
mod pull_request;
mod remotes;
pub mod settings;
pub(crate) mod work_tree;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
pub use unskip_catalog::{EditAction, StaleReason};
use unskip_model::{Branch, CatalogId, RepoName, Target, TestName};

pub(crate) use self::{
    commit::{commit_on_base, fetch_base},
    description::within as lines_within,
    remotes::Remotes,
};
pub use self::{
    diff::FileDiff,
    preview::{Destination, PastBounce, Preview, StillBlocked, preview, write},
    pull_request::{OpenedPull, PullOptions, open_pull_request},
};
use crate::{Project, Result, blockers};

/// One thing to do to one test on one target.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct Change {
    pub test: TestName,
    pub target: Target,
    /// By default, the catalog that knows the test.
    #[serde(default)]
    pub catalog: Option<CatalogId>,
    pub action: EditAction,
}

impl Change {
    pub fn new(test: impl Into<TestName>, target: impl Into<Target>, action: EditAction) -> Self {
        Self { test: test.into(), target: target.into(), catalog: None, action }
    }
}

/// Changes that leave together, as one diff and one pull request.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(export)]
pub struct ChangeSet {
    pub changes: Vec<Change>,
    /// For a companion: the one of `blockers.repositories` that the changes are made in.
    #[ts(optional = nullable)]
    pub repository: Option<RepoName>,
    /// The branch that a pull request goes to. By default, the catalog's.
    pub branch: Option<Branch>,
    /// Also lift what would keep a re-enabled test off, where the same catalog holds it.
    pub lift_blockers: bool,
    /// A ticket for the pull request to cite, beside those of the entries.
    pub ticket: Option<String>,
    /// In place of the title that Unskip writes.
    pub title: Option<String>,
    /// In place of the description that Unskip writes.
    pub body: Option<String>,
}

impl ChangeSet {
    pub fn of(changes: impl IntoIterator<Item = Change>) -> Self {
        Self { changes: changes.into_iter().collect(), ..Self::default() }
    }

    /// A companion's own project, and the set as that project sees it.
    fn elsewhere(&self, project: &Project, on_disk: bool) -> Result<Option<(Project, Self)>> {
        let Some(repo) = &self.repository else { return Ok(None) };
        let other = blockers::companion(project, repo, on_disk)?;
        Ok(Some((other, Self { repository: None, ..self.clone() })))
    }

    fn branch<'a>(&'a self, project: &'a Project) -> &'a Branch {
        self.branch.as_ref().unwrap_or(&project.branch)
    }
}
