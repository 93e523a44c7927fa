//! What a diagnosis has seen so far.

use std::time::Duration;

use unskip_model::{Failure, Outcome, TestName, diagnosis::RunWith};

use super::Observed;
use crate::states::Attempts;

/// A difference that luck gives more often than this is no finding. It is low because each round
/// looks again.
pub(super) const CONVINCING: f64 = 0.005;
/// A difference that is worth more runs.
pub(super) const SUSPICIOUS: f64 = 0.03;

#[derive(Default)]
pub(super) struct Notes {
    tallies: Vec<(RunWith, Tally)>,
    /// Those that precede it, less any that end the process by themselves.
    pub earlier: Vec<TestName>,
    /// The fewest of them that break it, once that is confirmed.
    pub polluters: Option<Vec<TestName>>,
    /// Once it had run in suite, it failed alone too. These are its attempts alone before that.
    pub passes_before_damage: Option<u32>,
    pub out_of_time: bool,
}

/// The attempts that ran in one way.
#[derive(Clone, Default)]
pub(super) struct Tally {
    pub ran: Attempts,
    pub hangs: u32,
    pub failure: Option<Failure>,
    /// The latest attempt that neither passed nor failed.
    pub idle: Option<(Outcome, Option<Failure>)>,
    pub jobs: u32,
    pub slowest_pass: Duration,
    took: Duration,
}

impl Notes {
    pub fn add(&mut self, run_with: &RunWith, observed: &Observed) -> Attempts {
        let known = self.tallies.iter().position(|(it, _)| it == run_with);
        let at = known.unwrap_or_else(|| {
            self.tallies.push((run_with.clone(), Tally::default()));
            self.tallies.len() - 1
        });
        self.tallies[at].1.add(observed)
    }

    pub fn of(&self, run_with: &RunWith) -> Tally {
        let found = self.tallies.iter().find(|(it, _)| it == run_with);
        found.map(|(_, tally)| tally.clone()).unwrap_or_default()
    }

    pub fn alone(&self) -> Attempts {
        self.of(&RunWith::Alone).ran
    }

    pub fn suite(&self) -> RunWith {
        RunWith::After(self.earlier.clone())
    }

    pub fn is_worse_than_alone(&self, run_with: &RunWith, by_luck: f64) -> bool {
        self.of(run_with).ran.chance_of_excess_over(self.alone()) <= by_luck
    }

    /// It needs what an earlier test sets up.
    pub fn is_better_in_suite(&self) -> bool {
        let alone = self.alone();
        alone.passed() == 0 && alone.chance_of_excess_over(self.of(&self.suite()).ran) <= CONVINCING
    }

    /// Each way in which it has failed.
    pub fn failing(&self) -> impl Iterator<Item = &(RunWith, Tally)> {
        self.tallies.iter().filter(|(_, tally)| tally.ran.failed > 0)
    }
}

impl Tally {
    fn add(&mut self, observed: &Observed) -> Attempts {
        let mut new = Attempts::default();
        for attempt in &observed.attempts {
            match attempt.outcome {
                Outcome::Pass | Outcome::Xpass => {
                    new += Attempts::one(false);
                    let took = Duration::from_millis(attempt.duration_ms.unwrap_or(0).into());
                    self.slowest_pass = self.slowest_pass.max(took);
                }
                Outcome::Skip | Outcome::NotRun => {
                    self.idle = Some((attempt.outcome, attempt.failure.clone()));
                }
                failed => {
                    new += Attempts::one(true);
                    self.hangs += u32::from(failed == Outcome::Timeout);
                    self.failure.clone_from(&attempt.failure);
                }
            }
        }
        self.ran += new;
        self.jobs += 1;
        self.took += observed.took;
        new
    }

    /// The time of one attempt, with its share of starting the job.
    pub fn pace(&self) -> Option<Duration> {
        self.took.checked_div(self.ran.total)
    }

    /// It was tried in this way, and never got to run.
    pub fn is_dead_end(&self) -> bool {
        self.jobs > 0 && self.ran.total == 0
    }

    pub fn could_not_start(&self) -> bool {
        matches!(self.idle, Some((Outcome::NotRun, _)))
    }
}
