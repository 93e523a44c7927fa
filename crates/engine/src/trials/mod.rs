//! Trials on CI: by pull request, by dispatch, and on prebuilt binaries.
//!
//! Every write to GitHub is noted in the database before it is sent, and looked for afterwards. So
//! any step can be killed, or lose its reply, and be taken again without happening twice.

mod advance;
mod branch;
mod driver;
mod end;
mod launch;
mod next;
mod observe;
mod plan;
pub(crate) mod record;
mod report;
pub mod settings;
mod start;
pub(crate) mod verdicts;
mod view;
mod vouch;
pub mod workflow;

use std::collections::HashMap;

use unskip_model::{DisableKey, Event, EventKind, TestName};

use self::record::Trial;
pub(crate) use self::vouch::{Vouched, vouch};
pub use self::{
    advance::advance,
    end::{Cleanup, cancel, finish, preview_finish},
    launch::Launch,
    observe::observe,
    plan::{AddedTime, OpenOverlap, PlannedTest, TrialPlan, plan},
    start::start,
    view::{
        TrialEnding, TrialPull, TrialRequest, TrialRun, TrialState, TrialTest, TrialVerdict,
        TrialView, TrialWay,
    },
};
use crate::{Project, Result};

/// Newest first. It reaches no host, and shows GitHub as last observed.
pub fn list(project: &Project) -> Result<Vec<TrialView>> {
    Trial::all(project)?.into_iter().map(|trial| current(project, trial)).collect()
}

pub fn get(project: &Project, id: u32) -> Result<TrialView> {
    current(project, Trial::numbered(project, id)?)
}

/// A local run or an excused failure moves a proof between two observations.
fn current(project: &Project, mut trial: Trial) -> Result<TrialView> {
    if trial.state.is_open() {
        verdicts::update(project, &mut trial)?;
    }
    Ok(trial.view())
}

/// The disables that an open trial may still re-enable, each with the trial's name.
pub fn under_way(project: &Project) -> Result<HashMap<DisableKey, String>> {
    let mut names = HashMap::new();
    for trial in Trial::all(project)?.iter().filter(|trial| trial.state.is_open()) {
        names.extend(trial.hopefuls().map(|key| (key.clone(), trial.name())));
    }
    Ok(names)
}

/// When the test's trials began and ended. Their jobs are in [`crate::evidence::timeline`].
pub fn timeline(project: &Project, test: &TestName) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    for trial in Trial::all(project)? {
        let own: Vec<_> = trial.tests.iter().filter(|it| it.disable.test == *test).collect();
        if own.is_empty() {
            continue;
        }
        let started = Event {
            at: trial.started_at,
            kind: EventKind::Trial,
            targets: own.iter().map(|it| it.disable.target.clone()).collect(),
            title: format!("Started {}", trial.name()),
            detail: None,
            author: Some(trial.started_by.clone()),
            url: trial.url(),
        };
        let outcomes = own.iter().map(|it| format!("{}: {}", it.disable.target, it.why));
        let ended = trial.ended_at.map(|at| Event {
            at,
            title: format!("Ended {}", trial.name()),
            detail: Some(outcomes.chain([trial.why.clone()]).collect::<Vec<_>>().join("\n")),
            author: None,
            ..started.clone()
        });
        events.extend([started].into_iter().chain(ended));
    }
    Ok(events)
}
