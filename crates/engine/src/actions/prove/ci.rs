//! Trials on CI, for the disables that no lab can try.

use std::collections::{BTreeSet, HashMap};

use unskip_model::{
    DisableKey, Time,
    trial::{Trial, TrialRequest, TrialState, TrialTest, TrialWay},
};
use unskip_triage::{
    planner::{Past, Planner, Stage},
    proof::{Assessment, OpenSitting},
};

use super::{
    Turn, TurnJob,
    selection::{Selected, Selection},
};
use crate::{Result, Task, actions::trials, project::settings::CI};

/// The cheapest first.
const WAYS: [TrialWay; 3] = [TrialWay::Prebuilt, TrialWay::PullRequest, TrialWay::Dispatch];

pub(super) enum OnCi {
    None,
    /// A lane could try it, but that takes a branch on GitHub, which nobody has asked for.
    IfAsked,
    Start(TrialWay),
    UnderWay {
        id: u32,
        way: TrialWay,
        why: String,
    },
    /// More passes would add little before then.
    Resting {
        until: Time,
    },
    /// Its trial runs no more jobs of it.
    Halted {
        why: String,
    },
}

impl OnCi {
    pub fn goes_on(&self) -> bool {
        matches!(self, Self::Start(_) | Self::UnderWay { .. } | Self::Resting { .. })
    }
}

pub(super) struct NewTrial {
    pub job: TurnJob,
    request: TrialRequest,
}

pub(super) fn route(selection: &mut Selection) -> Result<()> {
    let (project, on) = (selection.project, &selection.options.on);
    let keys: Vec<_> = selection.all.iter().map(|it| it.disable.key()).collect();
    let mut reachable = Vec::new();
    for way in WAYS {
        reachable.push((way, trials::reachable(project, way, keys.clone())?));
    }
    let (all, now) = (project.store.trials()?, project.now());
    // The newest trial of a disable comes last, and stays.
    let known = all.iter().rev().filter(|trial| trial.state.is_open() || trial.is_used_up());
    let newest: HashMap<&DisableKey, _> =
        known.flat_map(|it| it.tests.iter().map(move |test| (&test.disable, (it, test)))).collect();
    for (selected, key) in selection.all.iter_mut().zip(&keys) {
        let way = reachable.iter().find(|(_, targets)| targets.contains(&key.target));
        // A trial costs a build, so a new commit alone is no reason for another.
        let is_known_failure = selected.past() == Past::Failed && !selected.has_news(now);
        selected.ci = match (newest.get(key).copied(), way) {
            _ if selected.is_proven() => OnCi::None,
            (Some((trial, test)), _)
                if !trial.is_used_up() && (test.verdict.may_pass() || !is_known_failure) =>
            {
                in_trial(trial, test)
            }
            _ if selected.has_lab() || is_known_failure || project.is_offline() => OnCi::None,
            (last, Some((way, _))) if is_asked(on, *way) => last
                .and_then(|(trial, test)| pause_after(trial, test, selected, now))
                .unwrap_or(OnCi::Start(*way)),
            (_, Some(_)) => OnCi::IfAsked,
            (_, None) => OnCi::None,
        };
    }
    Ok(())
}

fn in_trial(trial: &Trial, test: &TrialTest) -> OnCi {
    let (id, way, may_pass) = (trial.id, trial.request.way, test.verdict.may_pass());
    let why =
        format!("It is in {}. {}", trial.name(), if may_pass { &trial.why } else { &test.why });
    match trial.state {
        TrialState::Starting | TrialState::Running if may_pass => OnCi::UnderWay { id, way, why },
        _ => OnCi::Halted { why },
    }
}

/// What keeps a disable out of another trial for now. A small pool of runners needs several, since
/// the jobs of one trial on one machine are one sitting.
fn pause_after(trial: &Trial, test: &TrialTest, selected: &Selected, now: Time) -> Option<OnCi> {
    let Assessment { credits, progress, .. } = &selected.assessment;
    if test.verdict.is_kept() && !progress.is_complete() {
        let sitting = OpenSitting::at(now, credits.iter().map(|it| (it.at, it.passes)))?;
        return Some(OnCi::Resting { until: sitting.ends_at });
    }
    // The same jobs again are unlikely to give what these did not.
    let due = trial.started_at.plus_days(1);
    let why = format!("{} CI can try it again from {}.", test.why, due.minute());
    (now < due).then_some(OnCi::Halted { why })
}

/// A project that has merged the `re-enable-test` workflow has it for just this.
fn is_asked(on: &[String], way: TrialWay) -> bool {
    on.iter().any(|name| name == CI) || (on.is_empty() && way == TrialWay::Prebuilt)
}

/// One trial for each way, of the disables whose whole proofs the budget still has room for.
pub(super) fn affordable(selection: &Selection, planner: &mut Planner) -> Vec<NewTrial> {
    let repeats = selection.project.settings.rules.proof.planned_repeats;
    let trial = |way: TrialWay| {
        let (mut disables, mut gpu_seconds) = (Vec::new(), 0.0);
        for (id, selected) in selection.all.iter().enumerate() {
            if matches!(selected.ci, OnCi::Start(own) if own == way)
                && let Some(seconds) = planner.afford(&selected.candidate(id))
            {
                disables.push(selected.disable.key());
                gpu_seconds += seconds;
            }
        }
        let (tests, repeat) =
            (disables.len() as u32, if way == TrialWay::Prebuilt { repeats } else { 1 });
        let job = TurnJob { on: CI.to_owned(), stage: Stage::Repeats, tests, repeat, gpu_seconds };
        let request = TrialRequest { disables, way, by_prove: true, ..TrialRequest::default() };
        (tests > 0).then_some(NewTrial { job, request })
    };
    WAYS.into_iter().filter_map(trial).collect()
}

/// Advances the trials that are under way, and starts new ones.
pub(super) fn take_turn(
    selection: &mut Selection,
    planner: &mut Planner,
    turn: &mut Turn,
    task: &Task,
) -> Result<()> {
    let (project, on) = (selection.project, &selection.options.on);
    let under_way = selection.all.iter().filter_map(|selected| match selected.ci {
        OnCi::UnderWay { id, way, .. } if is_asked(on, way) && !project.is_offline() => Some(id),
        _ => None,
    });
    let under_way = BTreeSet::from_iter(under_way);
    for &id in &under_way {
        let advanced = trials::advance(project, Some(id), task);
        let problem = advanced.map(|trials| trials.into_iter().find_map(|trial| trial.problem));
        turn.note(CI, problem.and_then(|problem| problem.map_or(Ok(()), Err)))?;
    }
    trials::close_used_up(project, task)?;
    if !under_way.is_empty() {
        selection.reload()?;
    }
    let new = affordable(selection, planner);
    if new.is_empty() {
        return Ok(());
    }
    for NewTrial { job, request } in new {
        if turn.note(CI, trials::start(project, &request, task))?.is_some() {
            turn.jobs.push(job);
        }
    }
    selection.reload()
}
