//! Which tests to look at first.

use std::cmp::Reverse;

use super::{JobMark, Mark, Verdict};

/// What a job weighs beside the next. On real histories, a shorter memory ranks flakes worse.
const DECAY: f64 = 0.99;

impl Verdict {
    /// Its place in a list: by state, and then by risk. Tests that have stopped come after all others.
    pub fn place(&self) -> impl Ord + Copy + use<> {
        let stopped = self.finding.stopped.as_ref().map(|stopped| stopped.was);
        (stopped, self.state, Reverse(self.finding.risk))
    }
}

/// Its failure rate in millionths, with later jobs weighing more. It must have failed.
pub(super) fn risk(window: &[JobMark]) -> u32 {
    let own = window.iter().filter(|run| run.mark != Mark::SetAside);
    let (failures, jobs) = own.fold((0.0, 0.0), |(failures, jobs), run| {
        (failures * DECAY + f64::from(run.mark.is_failure()), jobs * DECAY + 1.0)
    });
    (1e6 * failures / jobs).ceil() as u32
}
