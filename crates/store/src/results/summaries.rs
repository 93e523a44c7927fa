//! What is known of each test on each lane.

use roaring::RoaringBitmap;
use rusqlite::{Row, params};
use serde::{Serialize, de::DeserializeOwned};
use unskip_model::{State, Time};

use super::{JobId, LaneId, TestId};
use crate::{Result, Store, json::Json};

/// `F` is what the caller found among the test's failures.
#[derive(Debug, Clone)]
pub struct Summary<F> {
    pub test: TestId,
    pub state: State,
    pub runs: u32,
    pub failures: u32,
    pub set_aside: u32,
    /// A letter for each of its latest jobs.
    pub strip: String,
    pub last_run: Option<Time>,
    pub last_failure: Option<JobId>,
    pub finding: Option<F>,
}

impl Store {
    /// Replaces a lane's summaries, which settles it.
    pub fn replace_summaries<F: Serialize>(
        &self,
        lane: LaneId,
        summaries: impl IntoIterator<Item = Summary<F>>,
    ) -> Result<()> {
        self.transaction(|| {
            self.execute("DELETE FROM summary WHERE lane = ?", [lane])?;
            let sql = "INSERT INTO summary VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
            let mut insert = self.db.prepare_cached(sql)?;
            for summary in summaries {
                insert.execute(params![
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
                ])?;
            }
            self.execute("UPDATE lane SET settled = 1 WHERE id = ?", [lane]).map(drop)
        })
    }

    /// The tests that are in one of `states` on a lane.
    pub fn tests_in_states(&self, lane: LaneId, states: &[State]) -> Result<RoaringBitmap> {
        let sql = "SELECT test FROM summary
                   WHERE lane = ? AND state IN (SELECT value FROM json_each(?))";
        let tests = self.query(sql, params![lane, Json(states)], |row| row.get::<_, TestId>(0))?;
        Ok(tests.into_iter().collect())
    }

    /// A lane's summaries of those of `tests` that it has run.
    pub fn summaries<F: DeserializeOwned>(
        &self,
        lane: LaneId,
        tests: &RoaringBitmap,
    ) -> Result<Vec<Summary<F>>> {
        let sql = "SELECT summary.* FROM json_each(?2) CROSS JOIN summary
                   WHERE lane = ?1 AND test = value";
        self.query(sql, params![lane, Json(Vec::from_iter(tests))], read_summary)
    }
}

fn read_summary<F: DeserializeOwned>(row: &Row<'_>) -> rusqlite::Result<Summary<F>> {
    Ok(Summary {
        test: row.get(1)?,
        state: row.get(2)?,
        runs: row.get(3)?,
        failures: row.get(4)?,
        set_aside: row.get(5)?,
        strip: row.get(6)?,
        last_run: row.get(7)?,
        last_failure: row.get(8)?,
        finding: row.get::<_, Option<Json<F>>>(9)?.map(|finding| finding.0),
    })
}
