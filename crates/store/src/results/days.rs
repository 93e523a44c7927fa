//! Which tests each lane reported on each day. A year holds far fewer days than jobs.

use std::ops::Range;

use roaring::RoaringBitmap;
use rusqlite::params;
use unskip_model::Time;

use super::{
    JobId, JobTests, LaneId,
    encoding::{Set, among},
    sets::SET_COLUMNS,
};
use crate::{Result, Store};

const SECONDS_PER_DAY: i64 = 86_400;

/// Its sets keep the tests of a job that has since moved to another lane.
pub struct LaneDay {
    pub lane: LaneId,
    pub span: Range<Time>,
    pub reported: RoaringBitmap,
    /// Those that did anything but pass or skip.
    pub eventful: RoaringBitmap,
}

impl Store {
    /// The days on which a lane reported any of `tests`, with only those tests.
    pub fn days_reporting(&self, lane: LaneId, tests: &RoaringBitmap) -> Result<Vec<LaneDay>> {
        let sql = "SELECT start, reported, eventful FROM lane_day WHERE lane = ?";
        let mut days = self.query(sql, [lane], |row| {
            let start: Time = row.get(0)?;
            Ok(LaneDay {
                lane,
                span: start..start.plus_days(1),
                reported: among(row.get_ref(1)?, tests)?,
                eventful: among(row.get_ref(2)?, tests)?,
            })
        })?;
        days.retain(|day| !day.reported.is_empty());
        Ok(days)
    }

    /// The day's jobs that report any of `tests`, each with its start and its sets of those tests.
    pub fn jobs_on(
        &self,
        day: &LaneDay,
        tests: &RoaringBitmap,
    ) -> Result<Vec<(Time, JobId, JobTests)>> {
        let sql = format!(
            "SELECT started_at, id, {SET_COLUMNS} FROM job JOIN job_tests ON job = id
             WHERE lane = ? AND started_at >= ? AND started_at < ?"
        );
        let mut jobs =
            self.query(&sql, params![day.lane, day.span.start, day.span.end], |row| {
                Ok((row.get(0)?, row.get(1)?, JobTests::read(row, 2, Some(tests))?))
            })?;
        jobs.retain(|(_, _, sets)| !sets.all_reported().is_empty());
        Ok(jobs)
    }

    pub(super) fn add_to_day(&self, lane: LaneId, at: Time, sets: &JobTests) -> Result<()> {
        let start = Time::from_unix(at.unix() - at.unix().rem_euclid(SECONDS_PER_DAY));
        let sql = "SELECT reported, eventful FROM lane_day WHERE lane = ? AND start = ?";
        let stored = self.query_one(sql, params![lane, start], |row| {
            let (Set(reported), Set(eventful)) = row.try_into()?;
            Ok((reported, eventful))
        })?;
        let (reported, eventful): (RoaringBitmap, RoaringBitmap) = stored.unwrap_or_default();
        let (reported, eventful) = (reported | sets.all_reported(), eventful | sets.eventful());
        self.execute(
            "INSERT INTO lane_day VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT DO UPDATE SET reported = ?3, eventful = ?4",
            params![lane, start, Set(&reported), Set(&eventful)],
        )
    }
}
