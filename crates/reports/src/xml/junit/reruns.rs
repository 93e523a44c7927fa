//! pytest writes a green row for each failed try of a test that it runs again.
//!
//! Other workers' rows can stand in between, so a suite's rows wait for its end.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
};

use unskip_model::{Attempt, Outcome};

use crate::{
    Output,
    held::Held,
    limits,
    sink::{Sink, attempt},
};

#[derive(Default)]
pub(super) struct Reruns {
    rows: Held,
    /// By the hash of the test's name.
    rows_left: HashMap<u64, u32>,
    hasher: RandomState,
    /// A row may have been lost, and with it the sign that an earlier one had failed.
    is_doubtful: bool,
    /// pytest counts such a row as two tests.
    has_failed_tear_down: bool,
}

impl Reruns {
    pub fn push(&mut self, row: Attempt) {
        let failure = row.failure.as_ref();
        self.has_failed_tear_down |= failure.is_some_and(|it| it.excerpt.contains("on teardown"));
        if self.rows.len() <= limits::ATTEMPTS {
            *self.rows_left.entry(self.hasher.hash_one(&row.test)).or_default() += 1;
            self.rows.push(row);
        }
    }

    pub fn damage(&mut self) {
        self.is_doubtful = true;
    }

    /// `counted` is the suite's count of tests, if it leaves out reruns. Where it has every row,
    /// the rows of one name are repeats.
    pub fn flush(&mut self, counted: Option<usize>, sink: &mut Sink) {
        let Self { rows, mut rows_left, hasher, is_doubtful, has_failed_tear_down } =
            std::mem::take(self);
        let has_reruns = counted != Some(rows.len()) || has_failed_tear_down;
        for row in rows.iter() {
            let left = rows_left.entry(hasher.hash_one(&row.test)).or_insert(1);
            *left -= 1;
            match row.outcome {
                Outcome::Pass if is_doubtful => sink.warn(
                    "no pass is taken from this pytest report, as a lost row may have been a rerun",
                ),
                Outcome::Pass if has_reruns && *left > 0 => {
                    let nothing = Output::default();
                    sink.push(attempt(
                        &row.test,
                        Outcome::Fail,
                        row.duration_ms,
                        &nothing,
                        "Run again",
                    ))
                }
                _ => sink.push(row),
            }
        }
    }
}
