//! Re-enables that did not last.

use std::{collections::HashMap, fmt};

use itertools::Itertools;
use serde::Serialize;
use unskip_model::{Commit, EndCause, Target, TestName, history::StretchRecord, wording::count};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Bounce {
    /// As it was re-enabled, which may be one template instance.
    pub test: TestName,
    pub target: Target,
    pub reenabled: Commit,
    pub off_again: Commit,
}

impl fmt::Display for Bounce {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (on, off) = (self.reenabled.at, self.off_again.at);
        write!(f, "re-enabled {}, off again ", on.date())?;
        // Days of the calendar, so that the count agrees with the dates shown beside it.
        let midnight = on.plus_seconds(-on.unix().rem_euclid(86_400));
        match off.days_since(midnight) {
            ..=0 => write!(f, "the same day"),
            days => write!(f, "{} later", count(days as usize, "day")),
        }
    }
}

/// How many of a branch's re-enables did not last, and how many it has had.
pub fn count_among(records: &[StretchRecord]) -> (usize, usize) {
    let mut by_case = HashMap::<_, Vec<_>>::new();
    for record in records {
        let names = record.renames.iter().map(|rename| &rename.from).chain([&record.test]);
        names.for_each(|name| by_case.entry(name.case()).or_default().push(record));
    }
    let relapsed = |earlier: &StretchRecord| {
        let end = earlier.end().filter(|end| end.cause == EndCause::Reenabled)?;
        let mut later = by_case[earlier.test.case()].iter().filter(|it| follows(earlier, it));
        Some(later.any(|later| later.since.commit.at >= end.commit.at))
    };
    let all: Vec<_> = records.iter().filter_map(relapsed).collect();
    (all.iter().filter(|&&relapsed| relapsed).count(), all.len())
}

/// The bounces in the stretches of one test and its instances.
pub fn among(records: &[StretchRecord]) -> Vec<Bounce> {
    let bounce = |earlier: &StretchRecord| {
        let end = earlier.end().filter(|end| end.cause == EndCause::Reenabled)?;
        let next = records
            .iter()
            .filter(|later| follows(earlier, later) && later.since.commit.at >= end.commit.at)
            .min_by_key(|later| later.since.commit.at)?;
        Some(Bounce {
            test: earlier.test.clone(),
            target: earlier.target.clone(),
            reenabled: end.commit.clone(),
            off_again: next.since.commit.clone(),
        })
    };
    let bounces = records.iter().filter_map(bounce);
    let bounces = bounces.sorted_by_key(|bounce| (bounce.reenabled.at, bounce.target.clone()));
    // Instances that came back and went off together are one bounce of their case.
    let key = |it: &Bounce| (it.target.clone(), it.reenabled.clone(), it.off_again.clone());
    bounces.dedup_by_key(key).collect()
}

fn follows(earlier: &StretchRecord, later: &StretchRecord) -> bool {
    let same_test = later.test == earlier.test
        || later.test == earlier.test.case()
        || later.renames.iter().any(|rename| rename.from == earlier.test);
    same_test
        && (&later.catalog, &later.target) == (&earlier.catalog, &earlier.target)
        && later.since.commit.id != earlier.since.commit.id
}
