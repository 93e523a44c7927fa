//! Finds out how a test fails. It proposes one job at a time, and the caller hands back the result.

mod conclusion;
mod inquiry;
mod notes;
#[cfg(test)]
mod tests;

use std::time::Duration;

use unskip_model::{Attempt, TestName, diagnosis::RunWith};

pub use self::conclusion::Conclusion;
use self::inquiry::{Inquiry, Pause};

#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    Run(Experiment),
    Done(Conclusion),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Experiment {
    pub run_with: RunWith,
    pub repeat: u32,
    pub stop_on_failure: bool,
    /// An attempt that takes longer has hung, even if its usual limit is higher.
    pub hang_limit: Duration,
    /// For a job whose length is not known in advance.
    pub time_allowed: Option<Duration>,
}

impl Experiment {
    /// Every diagnosis starts with it. Nothing is known yet of how long the test takes.
    pub fn first(budget: Duration) -> Self {
        let hang_limit = budget.max(inquiry::MIN_HANG_LIMIT);
        Self {
            run_with: RunWith::Alone,
            repeat: 1,
            stop_on_failure: false,
            hang_limit,
            time_allowed: None,
        }
    }
}

/// What came of an [`Experiment`].
#[derive(Debug, Clone, Default)]
pub struct Observed {
    pub attempts: Vec<Attempt>,
    pub took: Duration,
    /// The tests that precede it in its suite.
    pub earlier: Vec<TestName>,
    /// The one of them that ended the process before the test began.
    pub stopped_by: Option<TestName>,
}

/// `results` are those of the experiments that it has proposed so far, in order.
pub fn next_step(budget: Duration, results: &[Observed]) -> Step {
    let mut inquiry = Inquiry::new(budget, results);
    match inquiry.investigate() {
        Err(Pause::Needs(experiment)) => Step::Run(experiment),
        Ok(()) | Err(Pause::Over) => Step::Done(Conclusion::from(inquiry.notes)),
    }
}
