//! Decisions that no longer apply to anything, and why.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{
    Branch, Decision, Disable, End, EndCause, Time, history::StretchRecord, wording::count,
};
use unskip_store::{Placement, records};
use unskip_triage::standing;

use super::{DecisionLog, is_running};
use crate::{Project, Result, sources::history};

/// A decision that has not been undone.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ListedDecision {
    #[serde(flatten)]
    pub decision: Decision,
    /// Why it no longer applies, if it does not.
    #[ts(type = "string | null")]
    pub lapsed: Option<Lapse>,
}

#[derive(Debug, Clone, PartialEq, Serialize, thiserror::Error)]
#[serde(into = "String")]
pub enum Lapse {
    #[error("the test was re-enabled on {}", .0.date())]
    Reenabled(Time),
    #[error("the test was removed on {}", .0.date())]
    TestRemoved(Time),
    #[error("its catalog file was emptied on {}", .0.date())]
    FileEmptied(Time),
    #[error("its branch {0} is not followed")]
    BranchNotFollowed(Branch),
    /// By a teammate's word, or that of a history which has been replaced.
    #[error("the test was re-enabled at some time after this decision")]
    EndedUnseen,
    #[error("its disable is not in this clone's history")]
    NoSuchDisable,
}

impl Lapse {
    fn of(stretch: &StretchRecord) -> Option<Self> {
        let End { commit, cause } = stretch.end()?;
        let is_emptied = (stretch.wiped.as_ref())
            .is_some_and(|wiped| wiped.is_file_emptied || *cause == EndCause::Reenabled);
        Some(match cause {
            _ if is_emptied => Self::FileEmptied(commit.at),
            EndCause::Reenabled => Self::Reenabled(commit.at),
            EndCause::TestRemoved => Self::TestRemoved(commit.at),
        })
    }
}

impl From<Lapse> for String {
    fn from(lapse: Lapse) -> Self {
        lapse.to_string()
    }
}

/// Every decision that has not been undone, oldest first.
pub fn list(project: &Project) -> Result<Vec<ListedDecision>> {
    let (log, branches) = (DecisionLog::load(project)?, history::branches(project));
    if log.all.is_empty() {
        return Ok(Vec::new());
    }
    let disables = history::followed_disables(project)?;
    let lapse = lapses(&log, &branches, &disables);
    let listed = |it: &Decision| ListedDecision { decision: it.clone(), lapsed: lapse(it) };
    Ok(standing::in_force(&Vec::from_iter(&log.all)).into_iter().map(listed).collect())
}

/// For each decision that has lapsed for good, the stretch that it ended with.
pub(crate) fn endings(project: &Project) -> Result<Vec<Placement>> {
    let log = DecisionLog::load(project)?;
    let lapsed = list(project)?.into_iter().filter(|listed| {
        listed.lapsed.as_ref().is_some_and(|why| !matches!(why, Lapse::BranchNotFollowed(_)))
    });
    Ok(lapsed.filter_map(|listed| log.placements.ending(&listed.decision)).collect())
}

/// Says why a decision is on none of `disables`, which are those of `branches`.
pub(super) fn lapses<'a>(
    log: &'a DecisionLog,
    branches: &'a [Branch],
    disables: &[Disable],
) -> impl Fn(&Decision) -> Option<Lapse> + 'a {
    let applying = disables.iter().flat_map(|disable| log.on(disable));
    let applying: HashSet<_> = applying.map(|decision| decision.id.clone()).collect();
    move |decision| {
        let branch = log.placements.branch_now(&decision.disable.branch);
        if applying.contains(&decision.id) {
            None
        } else if !branches.contains(branch) {
            Some(Lapse::BranchNotFollowed(branch.clone()))
        } else if is_running(&decision.disable) {
            None
        } else {
            let end = log.placements.ended_stretch(decision).and_then(Lapse::of);
            let unseen = || log.placements.ending(decision).map(|_| Lapse::EndedUnseen);
            Some(end.or_else(unseen).unwrap_or(Lapse::NoSuchDisable))
        }
    }
}

/// Tells once of each decision that has lapsed. A re-enable is what decisions lead to, and no news.
pub(crate) fn new_lapses(project: &Project) -> Result<Vec<String>> {
    let told = project.store.get(records::lapses_told())?.unwrap_or_default();
    let (mut lapsed, mut new) = (BTreeSet::new(), BTreeMap::<_, usize>::new());
    for ListedDecision { decision, lapsed: why } in list(project)? {
        let Some(why) = why.filter(|why| !matches!(why, Lapse::Reenabled(_))) else { continue };
        if !told.contains(&decision.id) {
            *new.entry(why.to_string()).or_default() += 1;
        }
        lapsed.insert(decision.id);
    }
    if lapsed != told {
        project.store.put(records::lapses_told(), &lapsed)?;
    }
    let sentence = |(why, number)| {
        let decisions = count(number, "decision");
        format!("{decisions} stopped applying: {why}; see `unskip decisions --lapsed`")
    };
    Ok(new.into_iter().map(sentence).collect())
}
