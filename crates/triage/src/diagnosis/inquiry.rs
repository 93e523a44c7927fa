//! The plan of a diagnosis.
//!
//! It is written as if it ran the jobs itself. Each step replays it over the results so far, and it
//! pauses at the first job that has none.

use std::{slice, time::Duration};

use unskip_model::{TestName, diagnosis::RunWith};

use super::{
    Experiment, Observed,
    notes::{CONVINCING, Notes, SUSPICIOUS},
};
use crate::states::Attempts;

/// The attempts alone, in suite and under load by the end of each round. The first round is small,
/// so that a plain dependence on order costs few runs.
const ROUNDS: [[u32; 3]; 3] = [[4, 3, 0], [20, 10, 10], [100, 30, 40]];
/// For a rare failure that has not yet been seen alone.
const EXTRA_ROUND: [u32; 3] = [300, 100, 120];
/// After this many failures and no pass, it always fails.
const ENOUGH_FAILURES: u32 = 20;
const MAX_POLLUTERS: usize = 8;
/// The most attempts by which one set of tests is judged, and the chance of missing its failure.
const MAX_ATTEMPTS_PER_SET: f64 = 40.0;
const MISS: f64 = 0.02;
/// No attempt has hung before this long, nor before this many times its slowest pass.
pub(super) const MIN_HANG_LIMIT: Duration = Duration::from_secs(5);
const HANG_FACTOR: u32 = 5;

pub(super) struct Inquiry<'a> {
    pub notes: Notes,
    results: slice::Iter<'a, Observed>,
    left: Duration,
}

pub(super) enum Pause {
    Needs(Experiment),
    /// More jobs would tell nothing, or there is no time for them.
    Over,
}

type Result<T> = std::result::Result<T, Pause>;

/// A set of earlier tests breaks the test if it fails `failures` times in `attempts`.
#[derive(Clone, Copy)]
struct Bar {
    attempts: u32,
    failures: u32,
}

impl<'a> Inquiry<'a> {
    pub fn new(budget: Duration, results: &'a [Observed]) -> Self {
        let mut notes = Notes::default();
        notes.earlier = results.first().map(|first| first.earlier.clone()).unwrap_or_default();
        Self { notes, results: results.iter(), left: budget }
    }

    pub fn investigate(&mut self) -> Result<()> {
        self.top_up(&RunWith::Alone, 1)?;
        for round in ROUNDS {
            self.round(round)?;
        }
        if self.notes.alone().failed == 0 && self.notes.failing().next().is_some() {
            self.round(EXTRA_ROUND)?;
        }
        Ok(())
    }

    fn round(&mut self, [alone, in_suite, under_load]: [u32; 3]) -> Result<()> {
        self.top_up(&RunWith::Alone, alone)?;
        self.try_in_suite(in_suite)?;
        if self.notes.is_worse_than_alone(&self.notes.suite(), SUSPICIOUS) {
            self.find_polluters()?;
        }
        let alone = self.notes.alone();
        if alone.failed == 0 {
            self.top_up(&RunWith::Load, under_load)?;
        }
        let always_fails = alone.passed() == 0 && alone.failed >= ENOUGH_FAILURES;
        if always_fails || self.notes.is_worse_than_alone(&RunWith::Load, CONVINCING) {
            return Err(Pause::Over);
        }
        Ok(())
    }

    /// A neighbour that ends the process by itself is left out, since it hides all that follows it.
    fn try_in_suite(&mut self, attempts: u32) -> Result<()> {
        while !self.notes.earlier.is_empty() {
            let Some(stopper) = self.top_up(&self.notes.suite(), attempts)? else { break };
            let Some(at) = self.notes.earlier.iter().position(|it| it == stopper) else { break };
            self.notes.earlier.remove(at);
        }
        Ok(())
    }

    /// The last test of the shortest prefix that breaks it is needed. If that test is not enough, the
    /// search goes on among those before it.
    fn find_polluters(&mut self) -> Result<()> {
        let (bar, earlier, at_first) = (self.bar(), self.notes.earlier.clone(), self.notes.alone());
        let (mut suspects, mut needed) = (earlier.as_slice(), Vec::new());
        while !suspects.is_empty() && needed.len() < MAX_POLLUTERS {
            let (mut harmless, mut harmful) = (0, suspects.len());
            while harmful - harmless > 1 {
                let middle = harmless.midpoint(harmful);
                if self.breaks([&suspects[..middle], &needed].concat(), bar)? {
                    harmful = middle;
                } else {
                    harmless = middle;
                }
            }
            needed.insert(0, suspects[harmful - 1].clone());
            suspects = &suspects[..harmful - 1];
            if self.breaks(needed.clone(), bar)? {
                break;
            }
            if !self.breaks([suspects, &needed].concat(), bar)? {
                // A chance failure led the search astray. The next round knows the rates better.
                return Ok(());
            }
        }
        // A lucky pass on the way leaves an innocent test among them.
        for test in needed.clone().iter().skip(1) {
            let others: Vec<_> = needed.iter().filter(|it| *it != test).cloned().collect();
            if self.breaks(others.clone(), bar)? {
                needed = others;
            }
        }
        self.rule_out_lasting_damage(at_first)?;
        self.confirm(needed, bar)
    }

    /// If a file or a wedged GPU outlives the process, every set of tests seems guilty.
    fn rule_out_lasting_damage(&mut self, at_first: Attempts) -> Result<()> {
        const REPEATS: u32 = 5;
        let fails = self.run(&RunWith::Alone, 1, false)?.0.failed > 0;
        if fails
            && at_first.failed == 0
            && self.run(&RunWith::Alone, REPEATS, false)?.0.failed == REPEATS
        {
            self.notes.passes_before_damage = Some(at_first.total);
            return Err(Pause::Over);
        }
        Ok(())
    }

    fn confirm(&mut self, polluters: Vec<TestName>, bar: Bar) -> Result<()> {
        let run_with = RunWith::After(polluters.clone());
        self.run(&run_with, 2 * bar.attempts, false)?;
        let notes = &mut self.notes;
        let mut with_them = notes.of(&run_with).ran;
        if polluters != notes.earlier {
            with_them += notes.of(&notes.suite()).ran;
        }
        if notes.is_worse_than_alone(&run_with, SUSPICIOUS)
            && with_them.chance_of_excess_over(notes.alone()) <= CONVINCING
        {
            notes.polluters = Some(polluters);
            return Err(Pause::Over);
        }
        Ok(())
    }

    fn bar(&self) -> Bar {
        let rate = |attempts: Attempts| attempts.rate().map_or(0.0, |rate| rate.estimate);
        let (alone, in_suite) =
            (rate(self.notes.alone()), rate(self.notes.of(&self.notes.suite()).ran));
        let within_limits = |attempts: f64| attempts.ceil().clamp(1.0, MAX_ATTEMPTS_PER_SET);
        if alone == 0.0 {
            let attempts = within_limits(MISS.ln() / (1.0 - in_suite).ln());
            return Bar { attempts: attempts as u32, failures: 1 };
        }
        // Hoeffding's bound on landing on the wrong side of halfway between the two rates.
        let attempts = within_limits(-2.0 * MISS.ln() / (in_suite - alone).powi(2));
        let failures = (attempts * alone.midpoint(in_suite)).ceil();
        Bar { attempts: attempts as u32, failures: failures as u32 }
    }

    fn breaks(&mut self, earlier: Vec<TestName>, bar: Bar) -> Result<bool> {
        let (attempts, _) = self.run(&RunWith::After(earlier), bar.attempts, bar.failures == 1)?;
        Ok(attempts.failed >= bar.failures)
    }

    /// Gives the neighbour that kept the test from being reached, if one did.
    fn top_up(&mut self, run_with: &RunWith, total: u32) -> Result<Option<&'a TestName>> {
        let tally = self.notes.of(run_with);
        if tally.ran.total >= total || tally.is_dead_end() {
            return Ok(None);
        }
        let (_, observed) = self.run(run_with, total - tally.ran.total, false)?;
        Ok(observed.stopped_by.as_ref())
    }

    fn run(
        &mut self,
        run_with: &RunWith,
        repeat: u32,
        stop_on_failure: bool,
    ) -> Result<(Attempts, &'a Observed)> {
        let Some(experiment) = self.within_budget(run_with, repeat, stop_on_failure) else {
            self.notes.out_of_time = true;
            return Err(Pause::Over);
        };
        let observed = self.results.next().ok_or(Pause::Needs(experiment))?;
        self.left = self.left.saturating_sub(observed.took);
        let attempts = self.notes.add(run_with, observed);
        let alone = self.notes.of(&RunWith::Alone);
        if alone.is_dead_end() || alone.could_not_start() || alone.hangs > 0 {
            return Err(Pause::Over);
        }
        Ok((attempts, observed))
    }

    /// No job takes more than half of what is left, so that the other companies get their turn.
    fn within_budget(
        &self,
        run_with: &RunWith,
        repeat: u32,
        stop_on_failure: bool,
    ) -> Option<Experiment> {
        let alone = self.notes.of(&RunWith::Alone);
        if alone.jobs == 0 {
            return Some(Experiment::first(self.left));
        }
        let pace = self.notes.of(run_with).pace().or(alone.pace());
        if pace.is_some_and(|pace| pace >= self.left) {
            return None;
        }
        let half = self.left / 2;
        let affordable = pace.map_or(1.0, |pace| half.div_duration_f64(pace)).max(1.0);
        let hang_limit = (half / 2).max(alone.slowest_pass * HANG_FACTOR).max(MIN_HANG_LIMIT);
        let is_open_ended = matches!(run_with, RunWith::After(_));
        Some(Experiment {
            run_with: run_with.clone(),
            repeat: repeat.min(affordable as u32),
            stop_on_failure,
            hang_limit,
            time_allowed: is_open_ended.then_some(half),
        })
    }
}
