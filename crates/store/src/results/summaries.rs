//! What is known of each test on each lane.

use std::collections::HashMap;

use roaring::RoaringBitmap;
use rusqlite::{Row, params};
use unskip_model::{State, Time};
use unskip_triage::states::Finding;

use super::{JobId, LaneId, TestId};
use crate::{Result, Store, json::Json};

#[derive(Debug, Clone)]
pub struct Summary {
    pub test: TestId,
    pub state: State,
    pub runs: u32,
    pub failures: u32,
    pub set_aside: u32,
    /// A letter for each of its latest jobs.
    pub strip: String,
    pub last_run: Option<Time>,
    pub last_failure: Option<JobId>,
    pub finding: Option<Finding>,
}

impl Store {
    /// What each of a lane's summaries was worked out from, if the rules are still the same.
    pub fn fingerprints(&self, lane: LaneId) -> Result<HashMap<TestId, Option<u64>>> {
        let sql = "SELECT test, fingerprint FROM summary WHERE lane = ?";
        let rows = self.query(sql, [lane], |row| {
            Ok((row.get(0)?, row.get::<_, Option<i64>>(1)?.map(i64::cast_unsigned)))
        })?;
        Ok(rows.into_iter().collect())
    }

    /// Stores the summaries that changed, each with its fingerprint, which settles the lane.
    pub fn update_summaries(
        &self,
        lane: LaneId,
        changed: impl IntoIterator<Item = (Summary, u64)>,
        gone: impl IntoIterator<Item = TestId>,
    ) -> Result<()> {
        self.transaction(|| {
            let sql = "REPLACE INTO summary VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
            let mut replace = self.db.prepare_cached(sql)?;
            for (summary, fingerprint) in changed {
                replace.execute(params![
                    lane,
                    summary.test,
                    summary.state,
                    summary.runs,
                    summary.failures,
                    summary.set_aside,
                    summary.strip,
                    summary.last_run,
                    summary.last_failure,
                    summary.finding.map(Json),
                    fingerprint.cast_signed(),
                ])?;
            }
            for test in gone {
                let sql = "DELETE FROM summary WHERE lane = ? AND test = ?";
                self.execute(sql, params![lane, test])?;
            }
            self.execute("UPDATE lane SET settled = 1 WHERE id = ?", [lane])
        })
    }

    pub fn tests_in_state(&self, lane: LaneId, state: State) -> Result<RoaringBitmap> {
        let sql = "SELECT test FROM summary WHERE lane = ? AND state = ?";
        let tests = self.query(sql, params![lane, state], |row| row.get::<_, TestId>(0))?;
        Ok(tests.into_iter().collect())
    }

    /// A lane's summaries of those of `tests` that it has run.
    pub fn summaries(&self, lane: LaneId, tests: &RoaringBitmap) -> Result<Vec<Summary>> {
        let sql = "SELECT summary.* FROM json_each(?2) CROSS JOIN summary
                   WHERE lane = ?1 AND test = value";
        self.query(sql, params![lane, Json(Vec::from_iter(tests))], read_summary)
    }
}

fn read_summary(row: &Row<'_>) -> rusqlite::Result<Summary> {
    Ok(Summary {
        test: row.get(1)?,
        state: row.get(2)?,
        runs: row.get(3)?,
        failures: row.get(4)?,
        set_aside: row.get(5)?,
        strip: row.get(6)?,
        last_run: row.get(7)?,
        last_failure: row.get(8)?,
        finding: row.get::<_, Option<Json<Finding>>>(9)?.map(|finding| finding.0),
    })
}
