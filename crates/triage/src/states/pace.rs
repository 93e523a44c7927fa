//! Whether a lane has gone on without a test.
//!
//! A count of jobs cannot tell: a test misses every other shard, and a nightly test misses the day's
//! jobs. So its absence is measured in the lane's results, against its own usual wait.

use unskip_model::Time;

use super::{Bits, Role, StateRules, timeline::Slot};

/// How many usual waits a test must have missed.
const WAITS: u64 = 3;

pub(super) struct Pace {
    /// The start of each job of the branch, with the lane's results up to and including it.
    progress: Vec<(Time, u64)>,
    /// How many tests the lane has run.
    tests: u64,
}

impl Pace {
    pub fn of(slots: &[Slot]) -> Self {
        let (mut progress, mut tests) = (Vec::new(), Bits::default());
        for job in slots.iter().map(|slot| &slot.job).filter(|job| job.role == Role::Branch) {
            progress.push((job.started_at, job.results()));
            tests.add_all(&job.passed);
            tests.extend(job.failures().map(|(test, _)| test));
        }
        progress.sort_unstable();
        let mut total = 0;
        for (_, results) in &mut progress {
            total += *results;
            *results = total;
        }
        Self { progress, tests: tests.count() }
    }

    /// For a test that was seen in so many `jobs`, from `first` to `last`.
    pub fn has_left(&self, jobs: u64, first: Time, last: Time, rules: &StateRules) -> bool {
        let ((_, at_first), (jobs_by_last, at_last)) = (self.until(first), self.until(last));
        let (all_jobs, all_results) = self.until(Time::from_unix(i64::MAX));
        let own_wait = (at_last - at_first).checked_div(jobs - 1).unwrap_or(0);
        // However often it ran, it is not due before every test could have had its turn.
        let usual_wait = own_wait.max(self.tests).max(1);
        all_jobs - jobs_by_last >= rules.stopped_jobs as usize
            && all_results - at_last >= WAITS * usual_wait
    }

    /// The lane's jobs and results up to a time.
    fn until(&self, time: Time) -> (usize, u64) {
        let jobs = self.progress.partition_point(|(at, _)| *at <= time);
        (jobs, self.progress[..jobs].last().map_or(0, |(_, results)| *results))
    }
}
