//! The whole way from a disable to its pull request, one turn at a time.
//!
//! A turn keeps no state of its own. It reads the stored evidence and the labs' folders, so it can
//! be killed, repeated, or taken by someone else. `unskip_triage::planner` chooses its jobs.

mod ci;
mod pull_request;
mod rounds;
mod rows;
mod selection;

use std::{path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{DisableKey, Proof, Time};
pub use unskip_triage::planner::Stage;
use unskip_triage::planner::{Batch, Planner};

use self::{rounds::Rounds, selection::Selection};
use crate::{
    Error, ErrorKind, Project, Result, Task,
    actions::{changes::OpenedPull, labs::Cache},
    views::board::Selector,
};

/// It ends a row's `why`. How one chooses is for the command line or the window to say.
pub const CI_IF_ASKED: &str = "CI can try it, if you choose to run on CI.";

const BUDGET_SECONDS: u32 = 2 * 3600;
/// With `wait`, it gives up after this many turns in a row that had a problem.
const MAX_BAD_TURNS: u32 = 4;
const POLL_SECONDS: u32 = 60;
/// A lab's clock is known only to a few seconds, and a job that starts early wastes its sitting.
const MARGIN_SECONDS: u32 = 10;

#[derive(Debug, Clone, Default, PartialEq, Deserialize, TS)]
#[serde(default)]
pub struct ProveOptions {
    pub selector: Selector,
    /// Names of labs, and `ci` for trials on CI. By default every lab, and the `re-enable-test` workflow.
    pub on: Vec<String>,
    /// Of GPU time, for the whole call. By default, two hours for each turn.
    pub budget_seconds: Option<u32>,
    /// Takes turns until each disable is decided.
    pub wait: bool,
    /// Keeps one pull request up to date with what is proven.
    pub pull_request: bool,
}

/// What a call did, or in a plan, would do if every attempt passed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct Turn {
    pub rows: Vec<ProveRow>,
    pub jobs: Vec<TurnJob>,
    pub gpu_seconds: f64,
    pub budget_seconds: u32,
    /// When the next sitting can start, if any disable waits for one.
    pub next_at: Option<Time>,
    pub pull_request: Option<OpenedPull>,
    /// What went wrong with a lab or with GitHub. None of it is a test's failure.
    pub problems: Vec<String>,
    /// The folder with the tests' output.
    pub logs: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct TurnJob {
    /// A lab, or `ci`.
    pub on: String,
    pub stage: Stage,
    pub tests: u32,
    pub repeat: u32,
    pub gpu_seconds: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ProveRow {
    #[serde(flatten)]
    pub disable: DisableKey,
    pub result: ProveResult,
    pub why: String,
    /// Where it can be tried.
    pub on: Vec<String>,
    pub proof: Proof,
    /// What the rest of its proof should take. Absent until it has passed somewhere.
    pub gpu_seconds_to_go: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ProveResult {
    Proven,
    NeedsMore,
    Failed,
    CannotTry,
}

/// Runs nothing and reaches no host: each lab is taken to be as it was last seen.
pub fn plan(project: &Project, options: &ProveOptions, task: &Task) -> Result<Turn> {
    let mut selection = Selection::select(project, options, task)?;
    selection.keep_top()?;
    let mut turn = Turn::new(project, options);
    let mut planner = planner(project, turn.budget_seconds.into());
    for (at, lab) in selection.labs.iter().enumerate() {
        let batches = planner.forecast(at, selection.candidates(at));
        turn.jobs.extend(batches.iter().map(|it| TurnJob::of(&lab.name, it, it.seconds())));
    }
    let trials = ci::affordable(&selection, &mut planner);
    turn.jobs.extend(trials.into_iter().map(|trial| trial.job));
    turn.conclude(&selection)?;
    Ok(turn)
}

/// Cancelling the task stops the labs' jobs. After a kill they go on, and the next call collects them.
pub fn prove(project: &Project, options: &ProveOptions, task: &Task) -> Result<Turn> {
    let mut selection = Selection::select(project, options, task)?;
    let (mut turn, mut bad_turns) = (Turn::new(project, options), 0);
    loop {
        let budget = turn.left(options);
        let mut planner = planner(project, budget);
        turn.problems.clear();
        Rounds::run(&mut selection, &mut planner, &mut turn, task)?;
        selection.keep_top()?;
        ci::take_turn(&mut selection, &mut planner, &mut turn, task)?;
        turn.conclude(&selection)?;
        if options.pull_request {
            let updated = pull_request::update(project, &selection.branch, &turn.rows, task);
            turn.pull_request = turn.note("the pull request", updated)?.flatten();
        }

        let is_undecided = turn.rows.iter().any(|row| row.result == ProveResult::NeedsMore);
        bad_turns = if turn.problems.is_empty() { 0 } else { bad_turns + 1 };
        if !options.wait || !is_undecided || turn.left(options) <= 0.0 || bad_turns >= MAX_BAD_TURNS
        {
            return Ok(turn);
        }
        let seconds = match turn.next_at.filter(|_| !project.env.is_clock_stopped()) {
            _ if bad_turns > 0 => 5 * bad_turns * bad_turns,
            _ if planner.left() < budget / 2.0 => 0,
            _ if selection.has_jobs_under_way() => POLL_SECONDS,
            Some(at) => {
                task.progress(
                    &format!("Waiting until {}, when more passes can count", at.minute()),
                    0,
                    None,
                );
                u32::try_from(at.unix() - project.now().unix()).unwrap_or(0) + MARGIN_SECONDS
            }
            None => return Ok(turn),
        };
        turn.problems.iter().for_each(|problem| task.warn(problem));
        task.sleep(Duration::from_secs(seconds.into()))?;
        selection.reload()?;
    }
}

fn planner(project: &Project, budget_seconds: f64) -> Planner {
    Planner::new(budget_seconds, project.settings.rules.proof.planned_repeats)
}

impl Turn {
    fn new(project: &Project, options: &ProveOptions) -> Self {
        let budget_seconds = options.budget_seconds.unwrap_or(BUDGET_SECONDS);
        Self { budget_seconds, logs: Cache::of(project).logs(), ..Self::default() }
    }

    /// The budget of the next turn.
    fn left(&self, options: &ProveOptions) -> f64 {
        let spent = if options.budget_seconds.is_some() { self.gpu_seconds } else { 0.0 };
        f64::from(self.budget_seconds) - spent
    }

    fn conclude(&mut self, selection: &Selection) -> Result<()> {
        (self.rows, self.next_at) = rows::of(selection)?;
        self.gpu_seconds = self.jobs.iter().fold(0.0, |sum, job| sum + job.gpu_seconds);
        Ok(())
    }

    /// One source that fails costs only its own part of the turn.
    fn note<T>(&mut self, source: &str, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.kind == ErrorKind::Cancelled => Err(error),
            Err(error) => {
                self.problems.push(format!("{source}: {}", in_full(&error)));
                Ok(None)
            }
            Ok(value) => Ok(Some(value)),
        }
    }
}

impl TurnJob {
    fn of(on: &str, batch: &Batch, gpu_seconds: f64) -> Self {
        let (tests, Batch { stage, repeat, .. }) = (batch.tests.len() as u32, batch);
        Self { on: on.to_owned(), stage: *stage, tests, repeat: *repeat, gpu_seconds }
    }
}

fn in_full(Error { message, hint, .. }: &Error) -> String {
    format!("{}. {}", message.trim_end_matches('.'), hint.as_deref().unwrap_or(""))
        .trim_end()
        .into()
}
