//! What history and results know about the disables that a draft changes.

use std::collections::{HashMap, HashSet};

use unskip_catalog::EditAction;
use unskip_model::{
    BeforeAndAfter, Branch, Disable, DisableKey, Proof, Target, TestName, TicketSource, Time,
};
use unskip_triage::{
    proof::{FailedJobs, RateSource},
    standing::Standing,
};

use super::{
    PastBounce, StillBlocked,
    draft::{Draft, Item},
};
use crate::{
    ErrorKind, Project, Result, Task,
    evidence::{self, Assessment, Coverage, ProofDetail},
    project::ticket_keys,
    sources::{
        blockers::Elsewhere, change_set::ChangeSet, ci, decisions::DecisionLog, history,
        tickets::TicketBook,
    },
};

pub(crate) struct Background {
    known: HashMap<(TestName, Target), Known>,
    /// The draft's own, and those that lie outside the catalog.
    pub blockers: Vec<StillBlocked>,
    pub companions: Vec<ChangeSet>,
    pub bounces: Vec<PastBounce>,
    pub warnings: Vec<String>,
}

/// A disable that the branch has too. One that exists only in the work tree has no past.
pub(crate) struct Known {
    /// With its links as decisions have left them.
    pub disable: Disable,
    pub proof: Proof,
    pub coverage: Coverage,
    /// When its newest run was, if that failed.
    pub failed_at: Option<Time>,
    /// As logs or its stored jobs show it.
    pub fix: Option<BeforeAndAfter>,
}

impl Background {
    pub fn gather(project: &Project, branch: &Branch, draft: &Draft, task: &Task) -> Result<Self> {
        let mut warnings = Vec::new();
        match history::refresh_branch(project, branch, task) {
            Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
            Err(error) => warnings.push(format!("History may be out of date: {error}")),
            Ok(()) => {}
        }
        let tests: Vec<TestName> = draft.enabled().map(|item| item.edit.test.clone()).collect();
        let pairs: HashSet<_> =
            draft.enabled().map(|item| (&*item.edit.test, &item.edit.target)).collect();
        let bounces = history::bounces(&project.store, branch, &tests)?
            .into_iter()
            .filter(|bounce| {
                let is_asked = |test| pairs.contains(&(test, &bounce.target));
                is_asked(&*bounce.test) || is_asked(bounce.test.case())
            })
            .map(|it| PastBounce { sentence: it.to_string(), test: it.test, target: it.target })
            .collect();
        let known = known(project, branch, draft)?;
        let failing = draft.items.iter().filter(|item| item.edit.action == EditAction::Enable);
        warnings.extend(failing.filter_map(|item| {
            let (test, target) = (&item.edit.test, &item.edit.target);
            let at = known.get(&(test.clone(), target.clone()))?.failed_at?;
            Some(format!("{test} failed in its newest run on {target}, on {}.", at.date()))
        }));
        let exclusions = ci::Exclusions::load(project)?;
        let mut blockers = draft.blockers.clone();
        let entries: Vec<_> = draft.enabled().filter_map(|item| item.before.as_ref()).collect();
        let elsewhere =
            if entries.is_empty() { Elsewhere::default() } else { Elsewhere::load(project) };
        for entry in &entries {
            let mut excluded = exclusions.blockers(&entry.test, entry.matching, &entry.target);
            excluded.extend(elsewhere.blockers(&project.settings, entry));
            blockers.extend(excluded.iter().map(|blocker| StillBlocked::new(entry, blocker)));
        }
        let companions = elsewhere.companions(&project.settings, &entries);
        warnings.extend(elsewhere.problems);
        Ok(Self { known, blockers, companions, bounces, warnings })
    }

    pub(super) fn lifted(&self, draft: &Draft) -> Vec<Disable> {
        draft.enabled().filter_map(|item| self.of(item)).map(|it| it.disable.clone()).collect()
    }

    pub fn of(&self, item: &Item) -> Option<&Known> {
        self.known.get(&(item.edit.test.clone(), item.edit.target.clone()))
    }
}

fn known(
    project: &Project,
    branch: &Branch,
    draft: &Draft,
) -> Result<HashMap<(TestName, Target), Known>> {
    let key = |item: &Item| DisableKey {
        branch: branch.clone(),
        catalog: item.catalog.clone(),
        test: item.edit.test.clone(),
        target: item.edit.target.clone(),
    };
    let changed: HashSet<DisableKey> = draft.items.iter().map(key).collect();
    let mut disables = history::disables(project, branch)?;
    disables.retain(|disable| changed.contains(&disable.key()));
    let log = DecisionLog::load(project)?;
    let evidence = evidence::explain(project, &disables)?;
    let (book, linker) = (TicketBook::load(project)?, ticket_keys::linker(project));
    let know = |(disable, detail): (Disable, ProofDetail)| {
        let standing = log.standing(&disable);
        let fix = fix(&standing, &detail.assessment);
        let chosen = standing.linked.into_iter().map(|key| linker.link(key, TicketSource::Manual));
        let links = (chosen.chain(disable.links.iter().cloned()))
            .filter(|link| !standing.unlinked.contains(&link.key))
            .map(|link| book.refine(link))
            .collect();
        let pair = (disable.entry.test.clone(), disable.entry.target.clone());
        let Assessment { proof, coverage, newest, .. } = detail.assessment;
        let failed_at = newest.filter(|newest| newest.failed).map(|newest| newest.at);
        (pair, Known { disable: Disable { links, ..disable }, proof, coverage, failed_at, fix })
    };
    Ok(disables.into_iter().zip(evidence).map(know).collect())
}

/// What two logs showed; or else its last failed trial, or its jobs before the disable, and its passes since.
fn fix(standing: &Standing, assessment: &Assessment) -> Option<BeforeAndAfter> {
    let Assessment { last_failure, rate_source, proof, .. } = assessment;
    standing.fix_shown_after(last_failure.map(|failed| failed.at)).or_else(|| {
        let (failures_before, attempts_before) = match (*last_failure, *rate_source) {
            (Some(FailedJobs { failures, attempts, .. }), _)
            | (_, RateSource::Measured { failures, attempts }) => (failures, attempts),
            _ => return None,
        };
        let attempts =
            BeforeAndAfter { failures_before, attempts_before, attempts_after: proof.passes };
        (failures_before > 0 && proof.passes > 0).then_some(attempts)
    })
}
