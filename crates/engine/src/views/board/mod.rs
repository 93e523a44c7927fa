//! What triagers see: disables in their queues, and everything about one test.
//!
//! It only reads the database. `history::refresh` and `sync` are what bring that up to date.

mod codeowners;
mod detail;
mod filter;
pub(super) mod person;
mod regressions;
mod rows;
mod select;
mod selector;
mod source;
mod tried;
mod view;

use std::{collections::BTreeSet, thread};

use unskip_model::{Branch, Flag};

pub(crate) use self::regressions::{Origin, origin};
pub use self::{
    detail::detail,
    filter::Filter,
    person::Person,
    regressions::{Regression, Suspect, regressions},
    rows::{rows, rows_for},
    select::{disables_named, select},
    selector::{Selector, selected, selected_to_prove},
    source::source,
    tried::{tally, timeline},
    view::{
        Board, DisableRow, Health, NextStep, Owner, OwnerSource, ProjectSummary, SinceCell,
        SourceExcerpt, TestDetail, TicketCell,
    },
};
use crate::{
    Error, Project, Result,
    project::{
        privacy::{Audience, WITHHELD_PROBLEM},
        settings, upstream,
    },
    sources::{freshness, history, unread},
};

/// The board of `branch`, or of the catalog's own.
pub fn load(project: &Project, branch: Option<&Branch>) -> Result<Board> {
    load_for(project, branch, Audience::User)
}

/// The same, made of nothing that the audience may not read.
pub fn load_for(project: &Project, branch: Option<&Branch>, audience: Audience) -> Result<Board> {
    let branch = branch.unwrap_or(&project.branch);
    let present = history::disables(project, branch)?;
    let disables = rows_for(project, &present, audience)?;
    // Freeing thousands of them takes a tenth of the time, and no answer has to wait for it.
    thread::spawn(move || drop(present));
    let mut sources = freshness::freshness(&project.store, &project.settings)?;
    if !audience.reads_tickets() {
        let problems = sources.iter_mut().filter_map(|source| source.problem.as_mut());
        problems.for_each(|problem| WITHHELD_PROBLEM.clone_into(problem));
    }
    let without_lane = disables.iter().filter(|row| row.flags.contains(&Flag::NoLane));
    let targets: BTreeSet<_> = without_lane.map(|row| row.target.clone()).collect();
    Ok(Board {
        project: summary(project, branch)?,
        sources,
        targets_without_lane: targets.into_iter().collect(),
        problems: history::problems(project, branch)?,
        unread_lists: unread::lists(project, branch)?,
        disables,
    })
}

fn summary(project: &Project, branch: &Branch) -> Result<ProjectSummary> {
    Ok(ProjectSummary {
        name: project.name(),
        root: project.root().display().to_string(),
        repo: upstream::repo(project),
        branch: branch.clone(),
        branches: history::branches(project),
        catalogs: history::catalogs(project, branch)?,
        demo: project.is_demo(),
        awaiting_trust: settings::awaiting_trust(project),
        now: project.now(),
    })
}

impl Board {
    /// Fails if there is no catalog, since an empty list would read as "nothing is disabled".
    pub fn require_catalog(&self) -> Result<()> {
        if self.project.catalogs.is_empty() && self.problems.is_empty() {
            let error = no_catalog(&self.project.root, &self.project.branch);
            return Err(Error { hint: unread::caveat(&self.unread_lists).or(error.hint), ..error });
        }
        Ok(())
    }
}

fn no_catalog(root: &str, branch: &Branch) -> Error {
    Error::input(format!("no test catalog was found on the branch {branch} of {root}")).with_hint(
        "Name another `branch` in unskip.yaml, or see docs/dialects.md for the formats. \
         `unskip import` and `unskip tests` work without a catalog.",
    )
}
