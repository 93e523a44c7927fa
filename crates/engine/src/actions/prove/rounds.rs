//! The labs' part of a turn: each collects, is surveyed, and then runs one job after another.

use std::{collections::BTreeSet, time::Instant};

use unskip_model::{Attempt, Outcome, TestName};
use unskip_runner::{Request, Stop};
use unskip_triage::{
    judgement::may_serve,
    planner::{Batch, Past, Planner, Stage},
    proof::Need,
};

use super::{
    Turn, TurnJob, in_full,
    selection::{Delay, OnLab, Selected, Selection},
};
use crate::{
    Error, ErrorKind, Result, Task,
    actions::labs::{self, Activity, Collected, Lab},
};

pub(super) struct Rounds<'a, 'p> {
    selection: &'a mut Selection<'p>,
    planner: &'a mut Planner,
    turn: &'a mut Turn,
    task: &'a Task,
    /// Those that are still in the turn.
    labs: Vec<Busy<'a>>,
}

struct Busy<'a> {
    /// Its position among the selection's labs.
    at: usize,
    lab: Lab<'a>,
    step: Step,
    /// Whether its last job stopped for a missing device or library, with tests still to run.
    was_cut_short: bool,
}

enum Step {
    /// The jobs of earlier calls.
    Collecting,
    Surveying {
        id: String,
    },
    Free,
    Running {
        id: String,
        batch: Batch,
        tests: Vec<Vec<TestName>>,
    },
}

impl<'a, 'p: 'a> Rounds<'a, 'p> {
    pub fn run(
        selection: &'a mut Selection<'p>,
        planner: &'a mut Planner,
        turn: &'a mut Turn,
        task: &'a Task,
    ) -> Result<()> {
        selection.delays.clear();
        let mut rounds = Self { selection, planner, turn, task, labs: Vec::new() };
        let done = rounds.connect().and_then(|()| rounds.go_round());
        for Busy { lab, .. } in &mut rounds.labs {
            if task.check().is_err()
                && let Err(error) = lab.stop()
            {
                task.warn(format!("{}: its jobs may still be running: {error}", lab.settings.name));
            }
            task.lab(&lab.settings.name, "Done", 0, None);
        }
        done
    }

    fn connect(&mut self) -> Result<()> {
        for (at, settings) in self.selection.labs.clone().into_iter().enumerate() {
            // Even for a proven test, a job that waits there may hold a failure.
            let (lane, rules) =
                (settings.target.clone().into(), &self.selection.project.settings.rules.proof);
            if !self
                .selection
                .all
                .iter()
                .any(|it| may_serve(&lane, &it.disable.entry.target, rules))
            {
                continue;
            }
            match Lab::open(self.selection.project, settings, self.task) {
                Ok(lab) => {
                    self.labs.push(Busy { at, lab, step: Step::Collecting, was_cut_short: false })
                }
                Err(error) if error.kind == ErrorKind::Source => self.delay(at, Delay::Down, error),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn go_round(&mut self) -> Result<()> {
        let mut since = Instant::now();
        loop {
            let (mut index, mut has_moved) = (0, false);
            while index < self.labs.len() {
                self.task.check()?;
                let at = self.labs[index].at;
                match self.advance(index) {
                    Ok(moved) => has_moved |= moved,
                    Err(error) => {
                        // Ctrl-C ends ssh too.
                        self.task.check()?;
                        let has_job = matches!(self.labs[index].step, Step::Running { .. });
                        self.delay(
                            at,
                            if has_job { Delay::Interrupted } else { Delay::Down },
                            error,
                        );
                    }
                }
                if self.selection.delays.contains_key(&at) {
                    self.labs.remove(index);
                    self.selection.reload()?;
                    has_moved = true;
                } else {
                    index += 1;
                }
            }
            if has_moved {
                since = Instant::now();
            } else if self.labs.iter().all(|busy| matches!(busy.step, Step::Free)) {
                return Ok(());
            } else {
                labs::pause(since, self.task)?;
            }
        }
    }

    fn delay(&mut self, at: usize, kind: fn(String) -> Delay, error: Error) {
        let name = &self.selection.labs[at].name;
        let why = format!("{name}: {}", in_full(&error));
        self.task.lab(name, &error.message, 0, None);
        self.turn.problems.push(why.clone());
        self.selection.delays.insert(at, kind(why));
    }

    /// Gives whether the lab has begun or ended something.
    fn advance(&mut self, index: usize) -> Result<bool> {
        let Busy { at, lab, step, .. } = &mut self.labs[index];
        let (at, name) = (*at, lab.settings.name.clone());
        let doing = match step {
            Step::Free => return self.start_next(index),
            Step::Running { batch, .. } => batch.stage.to_string(),
            _ => "Finishing an earlier job".to_owned(),
        };
        match lab.poll(&doing)? {
            Activity::Busy => return Ok(false),
            Activity::Stalled(why) => {
                lab.collect_parts()?;
                let why = format!("{name}: a job {why}. The next call collects it.");
                self.selection.delays.insert(at, Delay::Queued(why));
                return Ok(true);
            }
            Activity::Idle => {}
        }
        let (mut jobs, mut own) = (lab.take_collected(), None);
        if let Step::Surveying { id } | Step::Running { id, .. } = step {
            let lost = || Error::unavailable("a job's folder has gone from the lab");
            own = Some(jobs.extract_if(.., |job| job.id == *id).next().ok_or_else(lost)?);
        }
        for problem in jobs.iter().filter_map(|job| job.problem.as_ref()) {
            self.task.warn(format!("{name}: {}", in_full(problem)));
        }
        // Where each job has to queue, a survey in every call would halve the pace.
        let has_queued = lab.settings.slurm.is_some() && jobs.iter().any(|it| it.problem.is_none());
        let is_known = lab.is_surveyed || (has_queued && lab.has_been_surveyed());
        if own.is_some() || !jobs.is_empty() {
            self.selection.reload()?;
        }
        match (std::mem::replace(step, Step::Free), own) {
            (Step::Running { batch, tests, .. }, Some(job)) => {
                self.take_in(index, &batch, &tests, job)?
            }
            (_, Some(survey)) => survey.problem.map_or(Ok(()), Err)?,
            _ if is_known || !self.needs_survey(at) => {}
            _ => self.labs[index].step = Step::Surveying { id: self.labs[index].lab.start(None)? },
        }
        Ok(true)
    }

    /// Not if all that it could try are waiting for their next sitting.
    fn needs_survey(&self, at: usize) -> bool {
        let is_settled = |selected: &Selected| match &selected.on_labs[at] {
            OnLab::None => true,
            OnLab::Try { candidate, .. } => self.planner.is_resting(at, candidate),
            OnLab::Cannot(_) | OnLab::KnownFailure => false,
        };
        !self.selection.all.iter().all(is_settled)
    }

    fn start_next(&mut self, index: usize) -> Result<bool> {
        self.selection.keep_top()?;
        let (at, mut elsewhere, mut free) = (self.labs[index].at, BTreeSet::new(), 0);
        for busy in &self.labs {
            match &busy.step {
                // One cheap attempt comes first, on one lab.
                Step::Running { batch, .. } if batch.stage != Stage::Repeats => {
                    elsewhere.extend(batch.tests.iter().map(|(id, _)| *id));
                }
                Step::Running { .. } => {}
                _ => free += 1,
            }
        }
        let mut candidates = self.selection.candidates(at);
        candidates.retain(|candidate| !elsewhere.contains(&candidate.id));
        let Busy { lab, step, .. } = &mut self.labs[index];
        let Some(batch) = self.planner.next(at, free, &candidates) else {
            self.task.lab(&lab.settings.name, "Nothing to run", 0, None);
            return Ok(false);
        };

        let tests_of = |(id, _): &(usize, f64)| match &self.selection.all[*id].on_labs[at] {
            OnLab::Try { tests, .. } => tests.clone(),
            _ => Vec::new(),
        };
        let settings = lab.settings;
        // The other half of Slurm's limit is for `setup` and the last attempt.
        let longest =
            settings.slurm.as_ref().and_then(|it| it.minutes).map(|it| f64::from(it) * 30.0);
        let request = |part: &Batch| Request {
            repeat: part.repeat,
            stop_on_failure: true,
            in_suite: part.stage == Stage::InSuite,
            budget_seconds: Some(longest.map_or(part.limit, |longest| part.limit.min(longest))),
            ..Request::new(
                part.tests.iter().flat_map(tests_of).collect(),
                settings.target.clone(),
                settings.source(),
            )
        };
        let parts = batch.split(lab.width()).iter().map(request).collect();
        let mut run = lab.order(parts, &self.selection.branch, None)?;
        run.requires_gpu = true;
        let tests = batch.tests.iter().map(tests_of).collect();
        *step = Step::Running { id: lab.start(Some(run))?, batch, tests };
        Ok(true)
    }

    /// `tests` has those of each of the batch's disables.
    fn take_in(
        &mut self,
        index: usize,
        batch: &Batch,
        tests: &[Vec<TestName>],
        job: Collected,
    ) -> Result<()> {
        let Busy { at, lab, was_cut_short, .. } = &mut self.labs[index];
        let (at, name) = (*at, &lab.settings.name);
        let whole = job.files.iter().filter(|(file, _)| !file.cancelled);
        let attempts: Vec<_> = whole.flat_map(|(file, _)| &file.attempts).collect();
        let tried: BTreeSet<_> = attempts.iter().map(|attempt| &attempt.test).collect();
        let mut reached = Vec::new();
        for (&(id, _), tests) in batch.tests.iter().zip(tests) {
            reached.extend(tests.iter().any(|test| tried.contains(test)).then_some(id));
            let selected = &mut self.selection.all[id];
            if job.problem.is_none() && tests.iter().all(|test| tried.contains(test)) {
                let own: Vec<_> =
                    attempts.iter().copied().filter(|it| tests.contains(&it.test)).collect();
                let obstacle = obstacle(selected, at, &job, &own);
                selected.obstacles.extend(obstacle.map(|why| (at, why)));
            }
        }
        let is_short = reached.len() < batch.tests.len();
        let mut problem = job.problem;
        match job.stop.filter(|_| is_short) {
            // The first time, one test may be to blame, and the others get another job.
            Some(Stop::Infrastructure { why }) if *was_cut_short => {
                problem.get_or_insert(Error::unavailable(why));
            }
            Some(Stop::Infrastructure { why }) => {
                self.task.warn(format!("{name}: {why}"));
                *was_cut_short = true;
            }
            _ => *was_cut_short = false,
        }
        if reached.is_empty() {
            problem.get_or_insert(Error::unavailable("a job ran none of its tests"));
        }
        let done =
            TurnJob { tests: reached.len() as u32, ..TurnJob::of(name, batch, job.gpu_seconds) };
        self.turn.jobs.push(done);
        self.planner.finished(at, batch, reached, job.gpu_seconds);
        problem.into_iter().for_each(|problem| self.delay(at, Delay::Interrupted, problem));
        self.selection.route()
    }
}

/// Why another job like this one would be of no more use.
fn obstacle(
    selected: &Selected,
    lab: usize,
    job: &Collected,
    attempts: &[&Attempt],
) -> Option<String> {
    let OnLab::Try { candidate, .. } = &selected.on_labs[lab] else { return None };
    let assessment = &selected.assessment;
    let is_of_job = |key| job.files.iter().any(|(_, own)| own.as_ref() == Some(key));
    let credit = assessment.credits.iter().rfind(|credit| is_of_job(&credit.job));
    if let Some(why) = credit.and_then(|credit| credit.set_aside.as_ref()) {
        return Some(format!("{why}."));
    }
    if candidate.past == Past::Passing || credit.is_some_and(|credit| credit.reset) {
        return None;
    }
    let idle = attempts.iter().find(|it| matches!(it.outcome, Outcome::Skip | Outcome::NotRun));
    let lacking = assessment.needs.iter().find_map(|need| match need {
        Need::Instance(test) => Some(test),
        _ => None,
    });
    Some(match (idle, lacking) {
        (Some(Attempt { test, outcome: Outcome::Skip, .. }), _) => {
            format!("{test} skipped itself.")
        }
        (Some(Attempt { test, .. }), _) => format!("{test} could not start."),
        (None, Some(test)) => format!("{test} must pass too, and is not in its build."),
        (None, None) => "its results do not count for this entry.".to_owned(),
    })
}
