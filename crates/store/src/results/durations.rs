//! How long passes take. A lane's totals are kept in pages, since a large job changes most of them.

use std::collections::{BTreeMap, HashMap};

use rusqlite::{Params, params};
use unskip_model::{Attempt, Outcome, Target};

use super::{LaneId, TestId};
use crate::{Result, Store};

/// It is part of the format.
const TESTS_PER_PAGE: TestId = 250;

#[derive(Clone, Copy, Default)]
struct Total {
    passes: u64,
    milliseconds: u64,
}

impl Total {
    fn plus(self, other: Self) -> Self {
        let milliseconds = self.milliseconds + other.milliseconds;
        Self { passes: self.passes + other.passes, milliseconds }
    }
}

impl Store {
    /// The mean milliseconds of each test's timed passes on a target's lanes.
    pub fn mean_durations(&self, target: &Target) -> Result<HashMap<TestId, u32>> {
        let mut sums = HashMap::<TestId, Total>::new();
        for (test, total) in self.totals_where("target = ?", [target])? {
            let sum = sums.entry(test).or_default();
            *sum = sum.plus(total);
        }
        let mean = |sum: Total| u32::try_from(sum.milliseconds.checked_div(sum.passes)?).ok();
        Ok(sums.into_iter().filter_map(|(test, sum)| Some((test, mean(sum)?))).collect())
    }

    /// Takes another database's totals for the tests that have none here. A plain pass keeps no
    /// duration of its own, so its job cannot bring one along.
    pub(crate) fn add_missing_durations(&self, other: &Self) -> Result<()> {
        let lanes = self.result_lanes()?;
        for theirs in other.result_lanes()? {
            let Some(ours) = lanes.iter().find(|ours| ours.lane == theirs.lane) else { continue };
            let mut totals = Vec::new();
            for (test, total) in other.totals_where("lane = ?", [theirs.id])? {
                totals.extend(self.test_id(&other.test_name(test)?)?.map(|test| (test, total)));
            }
            self.change_totals(ours.id, totals, |old, new| if old.passes > 0 { old } else { new })?;
        }
        Ok(())
    }

    pub(super) fn add_durations<'a>(
        &self,
        lane: LaneId,
        attempts: impl Iterator<Item = (TestId, &'a Attempt)>,
    ) -> Result<()> {
        let passes = attempts.filter(|(_, attempt)| attempt.outcome == Outcome::Pass);
        let timed = passes.filter_map(|(test, attempt)| {
            Some((test, Total { passes: 1, milliseconds: attempt.duration_ms?.into() }))
        });
        self.change_totals(lane, timed, Total::plus)
    }

    /// Of the tests that have a timed pass.
    fn totals_where(&self, condition: &str, params: impl Params) -> Result<Vec<(TestId, Total)>> {
        let sql = format!(
            "SELECT page, totals FROM lane_durations JOIN lane ON id = lane WHERE {condition}"
        );
        let pages = self.query(&sql, params, |row| {
            let first = row.get::<_, TestId>(0)? * TESTS_PER_PAGE;
            Ok((first..).zip(decode(row.get_ref(1)?.as_blob()?)))
        })?;
        Ok(pages.into_iter().flatten().filter(|(_, total)| total.passes > 0).collect())
    }

    fn change_totals(
        &self,
        lane: LaneId,
        new: impl IntoIterator<Item = (TestId, Total)>,
        combine: impl Fn(Total, Total) -> Total,
    ) -> Result<()> {
        let mut pages = BTreeMap::<_, Vec<_>>::new();
        for (test, total) in new {
            let slot = (test % TESTS_PER_PAGE) as usize;
            pages.entry(test / TESTS_PER_PAGE).or_default().push((slot, total));
        }
        for (page, new) in pages {
            let sql = "SELECT totals FROM lane_durations WHERE lane = ? AND page = ?";
            let stored = self.query_one(sql, params![lane, page], |row| {
                Ok(decode(row.get_ref(0)?.as_blob()?))
            })?;
            let mut totals = stored.unwrap_or_default();
            for (slot, total) in new {
                totals.resize(totals.len().max(slot + 1), Total::default());
                totals[slot] = combine(totals[slot], total);
            }
            self.execute(
                "INSERT INTO lane_durations VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET totals = ?3",
                params![lane, page, encode(&totals)],
            )?;
        }
        Ok(())
    }
}

fn encode(totals: &[Total]) -> Vec<u8> {
    let numbers = totals.iter().flat_map(|total| [total.passes, total.milliseconds]);
    numbers.flat_map(u64::to_le_bytes).collect()
}

fn decode(bytes: &[u8]) -> Vec<Total> {
    let (numbers, _) = bytes.as_chunks::<8>();
    let (pairs, _) = numbers.as_chunks::<2>();
    let numbers = pairs.iter().map(|pair| pair.map(u64::from_le_bytes));
    numbers.map(|[passes, milliseconds]| Total { passes, milliseconds }).collect()
}
