//! Trials on CI, for the disables that no lab can try.

use std::collections::{BTreeSet, HashMap};

use unskip_model::{
    DisableKey,
    trial::{TrialRequest, TrialState, TrialWay},
};
use unskip_triage::planner::{Past, Planner, Stage};

use super::{Turn, TurnJob, selection::Selection};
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
    /// Its trial runs no more jobs.
    Halted {
        why: String,
    },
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
    let all = project.store.trials()?;
    let open = all.iter().filter(|trial| trial.state.is_open());
    let open: HashMap<&DisableKey, _> =
        open.flat_map(|it| it.candidates().map(move |key| (key, it))).collect();
    for (selected, key) in selection.all.iter_mut().zip(&keys) {
        let way = reachable.iter().find(|(_, targets)| targets.contains(&key.target));
        // A trial costs a build, so a new commit alone is no reason for another.
        let is_known_failure = selected.past() == Past::Failed && !selected.has_news(project.now());
        selected.ci = match (open.get(key), way) {
            _ if selected.is_proven() => OnCi::None,
            (Some(trial), _) => {
                let (id, way) = (trial.id, trial.request.way);
                let why = format!("It is in {}. {}", trial.name(), trial.why);
                match trial.state {
                    TrialState::Starting | TrialState::Running => OnCi::UnderWay { id, way, why },
                    _ => OnCi::Halted { why },
                }
            }
            _ if selected.has_lab() || is_known_failure || project.is_offline() => OnCi::None,
            (None, Some((way, _))) if is_asked(on, *way) => OnCi::Start(*way),
            (None, Some(_)) => OnCi::IfAsked,
            (None, None) => OnCi::None,
        };
    }
    Ok(())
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
        let request = TrialRequest { disables, way, ..TrialRequest::default() };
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
    let (under_way, new) = (BTreeSet::from_iter(under_way), affordable(selection, planner));
    if under_way.is_empty() && new.is_empty() {
        return Ok(());
    }
    for id in under_way {
        let advanced = trials::advance(project, Some(id), task);
        let problem = advanced.map(|trials| trials.into_iter().find_map(|trial| trial.problem));
        turn.note(CI, problem.and_then(|problem| problem.map_or(Ok(()), Err)))?;
    }
    for NewTrial { job, request } in new {
        if turn.note(CI, trials::start(project, &request, task))?.is_some() {
            turn.jobs.push(job);
        }
    }
    selection.reload()
}
