//! The part of a job that takes its attempts to work out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use unskip_model::{Attempt, Outcome};

use super::{Attempts, Excuse, Excuser, TestId, Unstarted};

/// What a job's attempts say that its sets of tests cannot. It is worked out once and kept.
#[derive(Default, Serialize, Deserialize)]
pub struct Digest {
    pub excuses: Vec<Excuse>,
    pub unstarted: Vec<Unstarted>,
    pub repeats: BTreeMap<TestId, Attempts>,
}

impl Digest {
    pub fn of<'a>(
        excuser: &Excuser,
        attempts: impl Iterator<Item = (TestId, &'a Attempt)> + Clone,
    ) -> Self {
        let mut repeats = BTreeMap::<TestId, Attempts>::new();
        let mut not_started = BTreeMap::new();
        for (test, attempt) in attempts.clone() {
            if attempt.outcome == Outcome::Pass || attempt.outcome.is_failure() {
                *repeats.entry(test).or_default() += Attempts::one(attempt.outcome.is_failure());
            } else if attempt.outcome == Outcome::NotRun && attempt.failure.is_some() {
                // With nothing to say, it was only left out or cut off.
                not_started.insert(test, attempt);
            }
        }
        let mut by_meaning = BTreeMap::<_, Vec<TestId>>::new();
        for (test, attempt) in not_started {
            by_meaning.entry(excuser.meaning(attempt)).or_default().push(test);
        }
        repeats.retain(|_, attempts| attempts.total > 1);
        let unstarted = by_meaning.into_iter().map(|(meaning, tests)| Unstarted { meaning, tests });
        Self { excuses: excuser.excuses(attempts), unstarted: unstarted.collect(), repeats }
    }
}
