//! How well an order puts the tests that will fail above those that will not.

use std::cmp::Ordering;

use crate::lists::Row;

/// `Less` for the row that is listed first.
pub type Order = fn(&Row, &Row) -> Ordering;

pub const ORDERS: [(&str, Order); 4] = [
    ("`tests`", |one, other| one.verdict.place().cmp(&other.verdict.place())),
    ("Flip rate", |one, other| flip_rate(other).total_cmp(&flip_rate(one))),
    ("Failure rate", |one, other| failure_rate(other, 1.0).total_cmp(&failure_rate(one, 1.0))),
    ("Decayed failure rate", |one, other| {
        failure_rate(other, 0.9).total_cmp(&failure_rate(one, 0.9))
    }),
];

fn flip_rate(Row { window, .. }: &Row) -> f64 {
    let flips = window.windows(2).filter(|pair| pair[0] != pair[1]).count();
    flips as f64 / (window.len() - 1).max(1) as f64
}

/// Each job weighs `decay` times the one after it.
fn failure_rate(Row { window, .. }: &Row, decay: f64) -> f64 {
    let (failures, jobs) = window.iter().fold((0.0, 0.0), |(failures, jobs), &failed| {
        (failures * decay + f64::from(failed), jobs * decay + 1.0)
    });
    failures / jobs
}

/// Pairs of rows of one list, of which one will fail and the other will not.
#[derive(Default)]
pub struct Pairs {
    all: u64,
    /// Those in which the one that will fail comes first. A tie is half of one.
    right: f64,
}

impl Pairs {
    pub fn add<T: Copy>(
        &mut self,
        rows: &[T],
        will_fail: impl Fn(T) -> bool,
        order: impl Fn(T, T) -> Ordering,
    ) {
        let mut rows = rows.to_vec();
        rows.sort_by(|one, other| order(*one, *other));
        let mut failing_above = 0;
        for tied in rows.chunk_by(|one, other| order(*one, *other).is_eq()) {
            let failing = tied.iter().filter(|row| will_fail(**row)).count() as u64;
            let passing = tied.len() as u64 - failing;
            self.right += passing as f64 * (failing_above as f64 + failing as f64 / 2.0);
            failing_above += failing;
        }
        self.all += failing_above * (rows.len() as u64 - failing_above);
    }

    /// The area under the ROC curve. Chance gives 0.5.
    pub fn auc(&self) -> Option<f64> {
        (self.all > 0).then(|| self.right / self.all as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_in_the_right_order_counts_one_and_a_tie_a_half() {
        let mut pairs = Pairs::default();
        assert_eq!(pairs.auc(), None);
        let rows = [(3, false), (1, true), (2, false), (2, true)];
        pairs.add(&rows, |row| row.1, |one, other| one.0.cmp(&other.0));
        assert_eq!(pairs.auc(), Some(3.5 / 4.0));
    }
}
