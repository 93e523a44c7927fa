//! Chooses the next job of a turn of `prove`. The caller runs it, and says what it took.
//!
//! It judges nothing: whether a test is proven is for [`crate::proof`] to say. `docs/labs.md` has the rules.

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use serde::Serialize;
use ts_rs::TS;
use unskip_model::Queue;

use crate::proof::Progress;

/// The run time of a test that has none on record.
const GUESSED_SECONDS: f64 = 10.0;
/// No process starts and ends in less.
const LEAST_SECONDS: f64 = 0.01;
/// A preempted job loses its passes, so jobs are kept short.
const JOB_SECONDS: f64 = 1800.0;
/// A test whose repeats take longer than this in one sitting gets half as many, in more sittings.
/// Repeats in one sitting are alike, so the first half earns 70% of what all would.
const SLOW_SITTING_SECONDS: f64 = 300.0;
const STAGES: [Stage; 4] = [Stage::First, Stage::Repeats, Stage::InSuite, Stage::Retry];

/// In the order in which they get the budget.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "ProveStage")]
pub enum Stage {
    #[strum(to_string = "First attempts")]
    First,
    Repeats,
    #[strum(to_string = "In suite")]
    InSuite,
    /// Last, or the tests that hang would use up the budget after every new build.
    #[strum(to_string = "Earlier failures")]
    Retry,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Past {
    Untried,
    Passing,
    /// It failed, and something has changed since.
    Failed,
}

/// A disable that one machine could try.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    /// The same on every machine.
    pub id: usize,
    pub past: Past,
    pub progress: Progress,
    pub needs_in_suite: bool,
    /// Its passes in the sitting that is still open on this machine, if one is.
    pub sitting: Option<u32>,
    /// For one attempt.
    pub seconds: Option<f64>,
    /// See [`fix_chance`].
    pub fix_chance: f64,
}

/// One job.
#[derive(Debug, Clone, PartialEq)]
pub struct Batch {
    pub stage: Stage,
    pub repeat: u32,
    /// Each candidate's id with the seconds that it should take, the likeliest win first.
    pub tests: Vec<(usize, f64)>,
    /// The job starts no attempt once it has used this many seconds.
    pub limit: f64,
}

/// One turn's budget, and what it has been spent on.
#[derive(Debug, Clone)]
pub struct Planner {
    left: f64,
    repeats: u32,
    /// By machine and candidate. Nothing is done twice, so every turn ends.
    done: BTreeSet<(usize, usize, Stage)>,
}

/// A guess at the chance that a disable in this queue is fixed. It only orders the work.
pub fn fix_chance(queue: Queue) -> f64 {
    match queue {
        Queue::Ready => 1.0,
        Queue::TimeBudget => 0.7,
        Queue::TicketClosed => 0.6,
        Queue::InTrial => 0.5,
        Queue::Stale => 0.35,
        Queue::NoTicket => 0.3,
        Queue::Waiting | Queue::Snoozed => 0.2,
        Queue::StillFailing => 0.1,
        Queue::Inert | Queue::ByDesign => 0.05,
    }
}

impl Planner {
    pub fn new(budget_seconds: f64, repeats: u32) -> Self {
        Self { left: budget_seconds, repeats, done: BTreeSet::new() }
    }

    /// The budget less what has been spent, and what is held for the jobs under way.
    pub fn left(&self) -> f64 {
        self.left.max(0.0)
    }

    /// The next job for one of `machines` that share the budget. It holds the job's limit.
    pub fn next(
        &mut self,
        machine: usize,
        machines: usize,
        candidates: &[Candidate],
    ) -> Option<Batch> {
        let mut ranked: Vec<_> =
            candidates.iter().map(|it| (self.wins_per_second(it), it)).collect();
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        let share = (self.left / machines.max(1) as f64).min(JOB_SECONDS);
        let batch = STAGES.into_iter().find_map(|stage| {
            let due = ranked.iter().map(|it| it.1).filter(|it| self.is_due(machine, it, stage));
            self.fill(stage, due, share)
        })?;
        self.left -= batch.limit;
        Some(batch)
    }

    /// Takes back what the job did not use. Tests that it did not reach may get another.
    pub fn finished(
        &mut self,
        machine: usize,
        batch: &Batch,
        reached: impl IntoIterator<Item = usize>,
        seconds: f64,
    ) {
        self.left += batch.limit - seconds;
        self.done.extend(reached.into_iter().map(|id| (machine, id, batch.stage)));
    }

    /// Pays for a whole proof that is made elsewhere, if the budget has room for it.
    pub fn afford(&mut self, candidate: &Candidate) -> Option<f64> {
        let seconds = Some(self.seconds_to_go(candidate)).filter(|it| *it <= self.left)?;
        self.left -= seconds;
        Some(seconds)
    }

    /// A machine's jobs if every attempt passes, which is the most that they can cost.
    pub fn forecast(&mut self, machine: usize, mut candidates: Vec<Candidate>) -> Vec<Batch> {
        let mut batches = Vec::new();
        while let Some(mut batch) = self.next(machine, 1, &candidates) {
            let mut spent = 0.0;
            batch.tests.retain(|(_, seconds)| {
                let starts = spent < batch.limit;
                spent += if starts { *seconds } else { 0.0 };
                starts
            });
            let reached: BTreeSet<_> = batch.tests.iter().map(|(id, _)| *id).collect();
            for candidate in candidates.iter_mut().filter(|it| reached.contains(&it.id)) {
                candidate.past = Past::Passing;
                candidate.seconds = Some(candidate.attempt_seconds());
                *candidate.sitting.get_or_insert(0) += batch.repeat;
            }
            self.finished(machine, &batch, reached, spent);
            batches.push(batch);
        }
        batches
    }

    /// The GPU time that would complete its proof, if it never fails.
    pub fn seconds_to_go(&self, candidate: &Candidate) -> f64 {
        let repeats = self.enough_for_a_sitting(candidate);
        let sittings = f64::from(candidate.progress.jobs_to_go(repeats));
        let attempts = sittings * f64::from(repeats) + f64::from(candidate.needs_in_suite);
        attempts.max(1.0) * candidate.attempt_seconds()
    }

    /// Whether it has nothing to run on this machine until its next sitting.
    pub fn is_resting(&self, machine: usize, candidate: &Candidate) -> bool {
        !STAGES.into_iter().any(|stage| self.is_due(machine, candidate, stage))
    }

    fn enough_for_a_sitting(&self, candidate: &Candidate) -> u32 {
        let is_slow = candidate.attempt_seconds() * f64::from(self.repeats) > SLOW_SITTING_SECONDS;
        if is_slow { self.repeats.div_ceil(2) } else { self.repeats }
    }

    /// The last sitting is always a full one, so that short ones make no weaker proof.
    fn repeats_in(&self, stage: Stage, candidate: &Candidate) -> u32 {
        match stage {
            Stage::Repeats if candidate.progress.jobs_to_go(self.repeats) <= 1 => self.repeats,
            Stage::Repeats => self.enough_for_a_sitting(candidate),
            Stage::First | Stage::InSuite | Stage::Retry => 1,
        }
    }

    fn wins_per_second(&self, candidate: &Candidate) -> f64 {
        // Most tests that are not fixed fail their very first attempt.
        let unseen = if candidate.past == Past::Passing { 0.3 } else { 1.0 };
        let broken =
            (1.0 - candidate.fix_chance) * unseen * (1.0 - candidate.progress.confidence());
        candidate.fix_chance / (candidate.fix_chance + broken) / self.seconds_to_go(candidate)
    }

    fn is_due(&self, machine: usize, candidate: &Candidate, stage: Stage) -> bool {
        let has_had = |stage| self.done.contains(&(machine, candidate.id, stage));
        let has_enough = candidate.progress.is_complete();
        !has_had(stage)
            && match (stage, candidate.past) {
                (Stage::First, Past::Untried) | (Stage::Retry, Past::Failed) => true,
                (Stage::Repeats, Past::Passing) => {
                    let enough = self.enough_for_a_sitting(candidate);
                    !has_enough && candidate.sitting.is_none_or(|passes| passes < enough)
                }
                // By itself, it would put off the start of the next sitting.
                (Stage::InSuite, Past::Passing) => {
                    candidate.needs_in_suite && (has_enough || has_had(Stage::Repeats))
                }
                _ => false,
            }
    }

    /// The best test has as much of the budget as it needs, and others join it while there is room.
    fn fill<'a>(
        &self,
        stage: Stage,
        due: impl Iterator<Item = &'a Candidate>,
        share: f64,
    ) -> Option<Batch> {
        let is_affordable = |it: &&Candidate| it.seconds.unwrap_or(LEAST_SECONDS) <= self.left;
        let mut due = due.filter(is_affordable).peekable();
        let (best, wanted) =
            due.peek().map(|it| (it.attempt_seconds(), self.repeats_in(stage, it)))?;
        let repeat = ((self.left / best) as u32).clamp(1, wanted);
        let limit = share.max(best * f64::from(repeat)).min(self.left);
        let (mut tests, mut known) = (Vec::new(), 0.0);
        for candidate in due.filter(|it| self.repeats_in(stage, it) == wanted) {
            let seconds = candidate.attempt_seconds() * f64::from(repeat);
            // A guess keeps no test out: the limit ends the job if it was wrong.
            let adds = if candidate.seconds.is_some() { seconds } else { 0.0 };
            if tests.is_empty() || known + adds <= limit {
                known += adds;
                tests.push((candidate.id, seconds));
            }
        }
        Some(Batch { stage, repeat, tests, limit })
    }
}

impl Candidate {
    fn attempt_seconds(&self) -> f64 {
        self.seconds.unwrap_or(GUESSED_SECONDS).max(LEAST_SECONDS)
    }
}

impl Batch {
    pub fn seconds(&self) -> f64 {
        self.tests.iter().map(|(_, seconds)| seconds).sum()
    }

    /// At most `count` jobs of like length, which share its limit.
    pub fn split(&self, count: usize) -> Vec<Self> {
        let empty = Self { tests: Vec::new(), ..*self };
        let mut parts = vec![(0.0, empty); count.min(self.tests.len()).max(1)];
        for &(id, seconds) in &self.tests {
            let shortest = parts.iter_mut().min_by(|one, other| f64::total_cmp(&one.0, &other.0));
            if let Some((length, part)) = shortest {
                *length += seconds;
                part.tests.push((id, seconds));
            }
        }
        let rate = self.limit / self.seconds();
        parts.into_iter().map(|(length, part)| Self { limit: length * rate, ..part }).collect()
    }
}
