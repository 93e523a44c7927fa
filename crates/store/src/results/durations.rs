//! How long passes take. A lane's totals are one value, since every job changes most of them.

use std::collections::HashMap;

use rusqlite::params;
use unskip_model::{Attempt, Outcome, Target};

use super::{LaneId, TestId};
use crate::{Result, Store};

#[derive(Clone, Copy, Default)]
struct Total {
    passes: u64,
    milliseconds: u64,
}

impl Store {
    /// The mean milliseconds of each test's timed passes on a target's lanes.
    pub fn mean_durations(&self, target: &Target) -> Result<HashMap<TestId, u32>> {
        let sql = "SELECT totals FROM lane_durations JOIN lane ON id = lane WHERE target = ?";
        let lanes = self.query(sql, [target], |row| Ok(decode(row.get_ref(0)?.as_blob()?)))?;
        let mut sums = HashMap::<TestId, Total>::new();
        for (test, total) in lanes.iter().flat_map(|totals| (0..).zip(totals)) {
            let sum = sums.entry(test).or_default();
            sum.passes += total.passes;
            sum.milliseconds += total.milliseconds;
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
            let mut totals = self.totals(ours.id)?;
            for (test, total) in (0..).zip(other.totals(theirs.id)?).filter(|(_, it)| it.passes > 0)
            {
                let Some(test) = self.test_id(&other.test_name(test)?)? else { continue };
                let test = test as usize;
                totals.resize(totals.len().max(test + 1), Total::default());
                if totals[test].passes == 0 {
                    totals[test] = total;
                }
            }
            self.save_totals(ours.id, &totals)?;
        }
        Ok(())
    }

    pub(super) fn add_durations<'a>(
        &self,
        lane: LaneId,
        attempts: impl Iterator<Item = (TestId, &'a Attempt)>,
    ) -> Result<()> {
        let mut totals = self.totals(lane)?;
        for (test, attempt) in attempts {
            if let (Outcome::Pass, Some(milliseconds)) = (attempt.outcome, attempt.duration_ms) {
                let test = test as usize;
                totals.resize(totals.len().max(test + 1), Total::default());
                totals[test].passes += 1;
                totals[test].milliseconds += u64::from(milliseconds);
            }
        }
        self.save_totals(lane, &totals)
    }

    fn totals(&self, lane: LaneId) -> Result<Vec<Total>> {
        let sql = "SELECT totals FROM lane_durations WHERE lane = ?";
        let stored = self.query_one(sql, [lane], |row| Ok(decode(row.get_ref(0)?.as_blob()?)))?;
        Ok(stored.unwrap_or_default())
    }

    fn save_totals(&self, lane: LaneId, totals: &[Total]) -> Result<()> {
        self.execute(
            "INSERT INTO lane_durations VALUES (?1, ?2) ON CONFLICT DO UPDATE SET totals = ?2",
            params![lane, encode(totals)],
        )?;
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
