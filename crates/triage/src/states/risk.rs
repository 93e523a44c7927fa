//! Which tests to look at first.

use std::cmp::Reverse;

use super::{Mark, Run, Verdict};

impl Verdict {
    /// Its place in a list: by state, and then by risk. Tests that have stopped come after all others.
    pub fn place(&self) -> impl Ord + Copy + use<> {
        let stopped = self.finding.stopped.as_ref().map(|stopped| stopped.was);
        (stopped, self.state, Reverse(self.finding.risk))
    }
}

pub(super) fn risk(window: &[Run]) -> u32 {
    window.iter().filter(|run| run.mark != Mark::Pass).count() as u32
}
