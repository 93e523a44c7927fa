//! The little statistics that states need.

use std::{cmp::Ordering, fmt, ops::AddAssign};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How often a test passed or failed, with every repeat and retry.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempts {
    pub failed: u32,
    pub total: u32,
}

impl Attempts {
    pub fn one(failed: bool) -> Self {
        Self { failed: failed.into(), total: 1 }
    }

    pub fn passed(self) -> u32 {
        self.total - self.failed
    }

    pub fn rate(self) -> Option<Rate> {
        Rate::of(self.failed, self.total)
    }

    pub fn cmp_rate(self, other: Self) -> Ordering {
        let scaled = |one: Self, by: Self| u64::from(one.failed) * u64::from(by.total);
        scaled(self, other).cmp(&scaled(other, self))
    }

    /// The chance of failing this much more often than `other` by luck alone: Fisher's exact test.
    pub fn chance_of_excess_over(self, other: Self) -> f64 {
        let (all, failed) = (self.total + other.total, self.failed + other.failed);
        chance_of_gathering(all, self.total, failed, self.failed)
    }
}

impl fmt::Display for Attempts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.failed, self.total)
    }
}

impl AddAssign for Attempts {
    fn add_assign(&mut self, more: Self) {
        self.failed += more.failed;
        self.total += more.total;
    }
}

/// A failure rate and its 95% Wilson interval, each from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[ts(rename = "FailureRate")]
pub struct Rate {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Rate {
    /// There is none without a run.
    pub fn of(failures: u32, runs: u32) -> Option<Self> {
        const Z: f64 = 1.959_964;
        (runs > 0).then(|| {
            let (failures, runs) = (f64::from(failures), f64::from(runs));
            let estimate = failures / runs;
            let centre = (failures + Z * Z / 2.0) / (runs + Z * Z);
            let margin = Z * (failures * (1.0 - estimate) + Z * Z / 4.0).sqrt() / (runs + Z * Z);
            let (low, high) = (centre - margin, centre + margin);
            Self { estimate, low: low.clamp(0.0, estimate), high: high.clamp(estimate, 1.0) }
        })
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rounding outwards keeps the interval from claiming more than is known.
        let (low, high) = ((self.low * 100.0).floor(), (self.high * 100.0).ceil());
        write!(f, "{:.0}%, likely {low}% to {high}%", self.estimate * 100.0)
    }
}

/// The chance that `hits` or more of `drawn` jobs, taken at random from `all`, lie in a `group`.
pub(super) fn chance_of_gathering(all: u32, group: u32, drawn: u32, hits: u32) -> f64 {
    (hits..=drawn.min(group))
        .map(|hits| ln_choose(group, hits) + ln_choose(all - group, drawn - hits))
        .map(|ways| (ways - ln_choose(all, drawn)).exp())
        .sum()
}

fn ln_choose(from: u32, taken: u32) -> f64 {
    if taken > from {
        return f64::NEG_INFINITY;
    }
    (0..taken.min(from - taken)).map(|i| (f64::from(from - i) / f64::from(i + 1)).ln()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_matches_wilsons_formula() {
        let rate = Rate::of(20, 100).unwrap();
        assert!((rate.low - 0.1334).abs() < 1e-4 && (rate.high - 0.2888).abs() < 1e-4);
        assert_eq!(rate.to_string(), "20%, likely 13% to 29%");
        assert_eq!(Rate::of(0, 0), None);
    }

    #[test]
    fn four_aces_in_five_cards_come_once_in_54145_hands() {
        assert!((chance_of_gathering(52, 4, 5, 4) * 54_145.0 - 1.0).abs() < 1e-9);
    }
}
