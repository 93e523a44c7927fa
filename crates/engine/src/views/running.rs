//! Tests that are not turned off, and fail or are watched.

use std::collections::HashMap;

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{Branch, Decision, DisableKey, Outcome, State, Target, TestName};
use unskip_triage::{
    queues::NextStep,
    running::{RunningQueue, place_by_state, place_by_watch},
    standing::{self, Standing},
    states::Mark,
};

use crate::{
    Project, Result,
    project::ticket_keys,
    sources::{decisions::DecisionLog, tickets::TicketBook},
    views::{
        board::{Owner, OwnerSource, TicketCell},
        comments::Comments,
        results::{self, TestFilter, TestRow},
        watch::{self, WatchRow},
    },
};

/// What the decisions on one running test add up to.
#[derive(Debug, Clone, Serialize, TS)]
pub struct RunningStanding {
    pub test: TestName,
    pub target: Target,
    pub owner: Option<Owner>,
    /// The day that its owner promised, as `YYYY-MM-DD` in UTC.
    pub due: Option<String>,
    pub tickets: Vec<TicketCell>,
    pub note: Option<String>,
    /// Those in force, which `undo` can name.
    pub decisions: Vec<Decision>,
}

/// One running test on one target, in the most pressing queue that it fits.
#[derive(Debug, Clone, Serialize, TS)]
pub struct RunningRow {
    #[serde(flatten)]
    pub standing: RunningStanding,
    pub queue: RunningQueue,
    pub next_step: NextStep,
    pub why: String,
    /// Its latest jobs, oldest first, if it is failing.
    pub recent: Vec<Outcome>,
    pub signature: Option<String>,
    /// For a relapse, the reason with which to offer disabling it again.
    pub disable_reason: Option<String>,
}

pub fn rows(project: &Project, branch: Option<&Branch>) -> Result<Vec<RunningRow>> {
    let row = |test, target, (queue, next_step), why, signature| {
        let (owner, due, tickets, note, decisions, recent, disable_reason) = Default::default();
        let standing = RunningStanding { test, target, owner, due, tickets, note, decisions };
        RunningRow { standing, queue, next_step, why, recent, signature, disable_reason }
    };
    let states = Vec::from_iter(State::ALL.iter().copied().filter(|it| it.is_failing()));
    let failing = in_states(project, branch, states)?;
    let failing = failing.into_iter().filter(|it| !it.disabled).filter_map(|it| {
        let recent = it.strip.into_iter().map(Mark::outcome).collect();
        let place = place_by_state(it.state)?;
        Some(RunningRow { recent, ..row(it.test, it.target, place, it.why, it.signature) })
    });
    let watched = watch::rows(project, branch)?.into_iter().map(|it| {
        let WatchRow { disable, mut verdict, disable_reason, .. } = it;
        let signature = verdict.relapses.pop().and_then(|relapse| relapse.signature);
        let place = place_by_watch(verdict.state);
        RunningRow {
            disable_reason,
            ..row(disable.test, disable.target, place, verdict.why, signature)
        }
    });

    let key = |it: &RunningStanding| (it.test.clone(), it.target.clone());
    let (mut rows, mut places) = (Vec::<RunningRow>::new(), HashMap::new());
    for row in failing.chain(watched) {
        let place = *places.entry(key(&row.standing)).or_insert(rows.len());
        match rows.get_mut(place) {
            Some(known) if known.queue <= row.queue => {}
            Some(known) => *known = RunningRow { recent: known.recent.clone(), ..row },
            None => rows.push(row),
        }
    }
    for standing in running_standings(project, branch)? {
        if let Some(&place) = places.get(&key(&standing)) {
            rows[place].standing = standing;
        }
    }
    Ok(rows)
}

/// The tests that are in one of these states on `branch`, or on the catalog's own.
pub(super) fn in_states(
    project: &Project,
    branch: Option<&Branch>,
    states: Vec<State>,
) -> Result<Vec<TestRow>> {
    match branch.filter(|it| **it != project.branch) {
        Some(other) => Ok(results::states_on(project, other, &states)?.1),
        None => results::tests(project, &TestFilter { states, ..TestFilter::default() }),
    }
}

/// Each running test of `branch`, or of the catalog's own, on which something was decided.
pub fn running_standings(
    project: &Project,
    branch: Option<&Branch>,
) -> Result<Vec<RunningStanding>> {
    let branch = branch.unwrap_or(&project.branch);
    let (log, book) = (DecisionLog::load(project)?, TicketBook::load(project)?);
    let linker = ticket_keys::linker(project);
    let comments = Comments::load(&project.store, &book, log.linked())?;
    let add_up = |(key, decisions): (&DisableKey, Vec<&Decision>)| {
        let standing = Standing::of(&decisions);
        let tickets = book.links(&linker, &standing, &[]).into_iter().map(|link| {
            let comments = comments.relevant_to(&link, &key.test, &key.target);
            TicketCell::of(link, &book, comments)
        });
        RunningStanding {
            test: key.test.clone(),
            target: key.target.clone(),
            owner: standing.owner.map(|name| Owner { name, source: OwnerSource::Decision }),
            due: standing.due.map(|due| due.date()),
            tickets: tickets.collect(),
            note: standing.last_note,
            decisions: standing::in_force(&decisions).into_iter().cloned().collect(),
        }
    };
    Ok(log.on_running().filter(|(key, _)| key.branch == *branch).map(add_up).collect())
}
