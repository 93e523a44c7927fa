//! The disables that a command means, by name, queue, target or rank.

use std::collections::BTreeSet;

use serde::Deserialize;
use ts_rs::TS;
use unskip_model::{Branch, DisableKey, Outcome, Queue, Target, wording};
use unskip_triage::planner::fix_chance;

use super::{
    DisableRow, disables_named,
    filter::is_typed_as,
    no_catalog,
    rows::{earlier_queues, rows},
    select,
};
use crate::{Error, Project, Result, sources::history};

/// They are off on purpose, or for now, so only their names or their queue selects them.
const LEFT_ALONE: [Queue; 4] = [Queue::Inert, Queue::ByDesign, Queue::Snoozed, Queue::TimeBudget];

/// A disable must fit every part that is given.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, TS)]
#[serde(default)]
pub struct Selector {
    /// Names as people type them.
    pub tests: Vec<String>,
    /// Beside those of `tests`.
    pub disables: Vec<DisableKey>,
    pub queues: Vec<Queue>,
    pub targets: Vec<Target>,
    /// Only this many, the likeliest to be fixed.
    pub top: Option<u32>,
    /// By default, that of `disables`, or else the catalog's.
    pub branch: Option<Branch>,
}

impl Selector {
    pub fn branch<'a>(&'a self, project: &'a Project) -> &'a Branch {
        let of_disables = self.disables.first().map(|key| &key.branch);
        self.branch.as_ref().or(of_disables).unwrap_or(&project.branch)
    }
}

/// The likeliest to be fixed come first. It is no error if a queue is empty.
pub fn selected(project: &Project, selector: &Selector) -> Result<Vec<DisableRow>> {
    choose(project, selector, false)
}

/// The same, with those that results have moved out of its queues. So every turn of `prove` means the
/// same disables, although a test that has run is no longer stale, and one that is proven is ready.
pub fn selected_to_prove(project: &Project, selector: &Selector) -> Result<Vec<DisableRow>> {
    choose(project, selector, true)
}

fn choose(project: &Project, selector: &Selector, keeps_moved: bool) -> Result<Vec<DisableRow>> {
    let Selector { tests, queues, targets, .. } = selector;
    let branch = selector.branch(project);
    let mut named = BTreeSet::from_iter(selector.disables.iter().cloned());
    if named.iter().any(|key| key.branch != *branch) {
        return Err(Error::input("the disables must all be of one branch"));
    }
    let disables = if tests.is_empty() && named.is_empty() {
        require_known(project, branch, targets)?;
        history::disables(project, branch)?
    } else {
        if !tests.is_empty() {
            named.extend(select(project, Some(branch), tests, targets)?);
        }
        disables_named(project, &Vec::from_iter(named.iter().cloned()))?
    };
    let mut rows = rows(project, &disables)?;
    if !queues.is_empty() {
        let earlier = if keeps_moved { earlier_queues(project, &disables)? } else { Vec::new() };
        let mut earlier = earlier.into_iter();
        rows.retain(|row| {
            let earlier = earlier.next().unwrap_or_default();
            queues.iter().any(|queue| *queue == row.queue || earlier.contains(queue))
        });
    }
    rows.retain(|row| targets.is_empty() || targets.iter().any(|it| is_typed_as(&row.target, it)));
    if named.is_empty() && queues.is_empty() {
        rows.retain(|row| !LEFT_ALONE.contains(&row.queue));
    }
    let rank = |row: &DisableRow| {
        let is_idle = matches!(row.recent.last(), Some(Outcome::Skip | Outcome::NotRun));
        let chance = if is_idle && !row.proof.complete { 0.0 } else { fix_chance(row.queue) };
        row.proof.confidence + chance
    };
    rows.sort_by(|one, other| rank(other).total_cmp(&rank(one)));
    rows.truncate(selector.top.map_or(usize::MAX, |top| top as usize));
    Ok(rows)
}

/// A misspelt target, or the wrong checkout, would read as "nothing to do".
fn require_known(project: &Project, branch: &Branch, targets: &[Target]) -> Result<()> {
    if history::catalogs(project, branch)?.is_empty() {
        return Err(no_catalog(&project.root().display().to_string(), branch));
    }
    if targets.is_empty() {
        return Ok(());
    }
    let stretches = history::stretches(project, branch)?;
    let known: BTreeSet<_> = stretches.iter().map(|stretch| &stretch.key.target).collect();
    match targets.iter().find(|target| !known.iter().any(|it| is_typed_as(it, target))) {
        Some(target) => Err(Error::input(format!("no test has ever been off on {target}"))
            .with_hint(format!("The targets are {}.", wording::list(known)))),
        None => Ok(()),
    }
}
