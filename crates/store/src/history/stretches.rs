//! The stretches in which a test was off on a target.

use std::collections::HashMap;

use rusqlite::{Params, Row, params};
use unskip_model::{
    Branch, CatalogId, CommitId, DisableKey, End, Since, TestName, Time,
    history::{Present, StretchRecord, StretchState},
};

use super::commits::read_commit;
use crate::{Result, Store, json::Json};

impl Store {
    /// Every stretch of a branch: by test, then target, then age.
    pub fn stretches(&self, branch: &Branch) -> Result<Vec<StretchRecord>> {
        self.select_stretches("", [branch])
    }

    pub fn present_stretches(&self, branch: &Branch) -> Result<Vec<StretchRecord>> {
        self.select_stretches("AND ended IS NULL", [branch])
    }

    pub fn ended_stretches(&self, branch: &Branch) -> Result<Vec<StretchRecord>> {
        self.select_stretches("AND ended IS NOT NULL", [branch])
    }

    /// The ended stretches of the disables that are present.
    pub fn earlier_stretches(&self, branch: &Branch) -> Result<Vec<StretchRecord>> {
        let filter = "AND ended IS NOT NULL AND (catalog, test, target) IN (
            SELECT catalog, test, target FROM history_stretch WHERE branch = ?1 AND ended IS NULL)";
        self.select_stretches(filter, [branch])
    }

    /// The stretches of a test, of its template instances, and of the case that it is one of.
    pub fn stretches_of_test(
        &self,
        branch: &Branch,
        test: &TestName,
    ) -> Result<Vec<StretchRecord>> {
        // `!` follows the space in byte order, so the range holds the case and its instances.
        let filter = "AND test >= ?3 AND test < ?3 || '!'
            AND (test IN (?2, ?3) OR instr(test, ?2 || ' - ') = 1)";
        self.select_stretches(filter, params![branch, test, test.case()])
    }

    /// The names that tests which once went by this one have now.
    pub fn later_names(&self, branch: &Branch, former: &TestName) -> Result<Vec<TestName>> {
        self.query(
            "SELECT DISTINCT test FROM history_stretch, json_each(renames)
             WHERE branch = ? AND renames != '[]' AND value ->> 'from' = ? ORDER BY test",
            params![branch, former],
            |row| row.get(0),
        )
    }

    /// Notes each date that is earlier than its commit's own. These outlive the history.
    pub(super) fn add_earlier_dates(&self, stretches: &[StretchRecord]) -> Result<()> {
        let dates = self.query("SELECT id, at FROM history_commit", [], |row| row.try_into())?;
        let dates: HashMap<CommitId, Time> = dates.into_iter().collect();
        for stretch in stretches {
            let StretchRecord { catalog, test, target, since, earlier_start, .. } = stretch;
            let commits = stretch.end().map(|end| &end.commit).into_iter().chain([&since.commit]);
            let sure = commits.map(|commit| (&commit.id, commit.at, true));
            let unsure = earlier_start.map(|at| (&since.commit.id, at, false));
            for (commit, at, is_sure) in sure.chain(unsure) {
                if dates.get(commit).is_some_and(|own| at < *own) {
                    let sql = "INSERT OR IGNORE INTO earlier_date VALUES (?, ?, ?, ?, ?, ?)";
                    self.execute(sql, params![catalog, test, target, commit, at, is_sure])?;
                }
            }
        }
        Ok(())
    }

    /// The keys that stretches had before their tests were renamed.
    pub fn former_keys(&self, branch: &Branch) -> Result<Vec<DisableKey>> {
        let sql =
            "SELECT catalog, value ->> 'from', target FROM history_stretch, json_each(renames)
                   WHERE branch = ? AND renames != '[]'";
        self.query(sql, [branch], |row| {
            let (catalog, test, target) = row.try_into()?;
            Ok(DisableKey { branch: branch.clone(), catalog, test, target })
        })
    }

    pub(super) fn stretches_of_catalog(
        &self,
        branch: &Branch,
        catalog: &CatalogId,
    ) -> Result<Vec<StretchRecord>> {
        self.select_stretches("AND catalog = ?2", params![branch, catalog])
    }

    fn select_stretches(&self, filter: &str, params: impl Params) -> Result<Vec<StretchRecord>> {
        // Few commits have such a date, and the list of them is made only once.
        let earliest = |commit: &str, is_sure: bool| {
            format!(
                "CASE WHEN {commit} IN (SELECT commit_id FROM earlier_date) THEN
                 (SELECT min(at) FROM earlier_date AS d
                  WHERE (d.catalog, d.test, d.target, d.commit_id, d.is_sure)
                      = (s.catalog, s.test, s.target, {commit}, {is_sure})) END"
            )
        };
        let (began_at, ended_at) = (earliest("began", true), earliest("ended", true));
        let earlier_start = earliest("began", false);
        let sql = format!(
            "SELECT catalog, test, target, kind, at_least, renames,
                    entry, former_heading, held_by, last_reenabled, end_cause,
                    b.id, coalesce({began_at}, b.at), b.author, b.subject,
                    e.id, coalesce({ended_at}, e.at), e.author, e.subject,
                    wiped, {earlier_start}, at_least AND b.cut_off, last_reason
             FROM history_stretch AS s
             JOIN history_commit AS b ON b.id = began
             LEFT JOIN history_commit AS e ON e.id = ended
             WHERE branch = ?1 {filter} ORDER BY test, target, s.rowid"
        );
        self.query(&sql, params, read_stretch)
    }

    pub(super) fn add_stretch(&self, branch: &Branch, stretch: &StretchRecord) -> Result<()> {
        let StretchRecord { catalog, test, target, kind, since, renames, state, wiped, .. } =
            stretch;
        let (present, end) = match state {
            StretchState::Present(present) => (Some(present), None),
            StretchState::Ended(end) => (None, Some(end)),
        };
        self.execute(
            "INSERT INTO history_stretch (branch, catalog, test, target, kind, began, at_least,
                 renames, ended, end_cause, entry, former_heading, held_by, last_reenabled, wiped,
                 last_reason)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                branch,
                catalog,
                test,
                target,
                kind,
                since.commit.id,
                since.at_least,
                Json(renames),
                end.map(|end| &end.commit.id),
                end.map(|end| end.cause),
                present.map(|present| Json(&present.entry)),
                present.map(|present| &present.former_heading),
                present.map(|present| &present.held_by),
                present.map(|present| present.last_reenabled),
                wiped.as_ref().map(Json),
                stretch.last_reason,
            ],
        )
    }
}

fn read_stretch(row: &Row<'_>) -> rusqlite::Result<StretchRecord> {
    let state = match row.get(10)? {
        Some(cause) => StretchState::Ended(End { commit: read_commit(row, 15)?, cause }),
        None => StretchState::Present(Box::new(Present {
            entry: row.get::<_, Json<_>>(6)?.0,
            former_heading: row.get(7)?,
            held_by: row.get(8)?,
            last_reenabled: row.get(9)?,
        })),
    };
    let since = Since { commit: read_commit(row, 11)?, at_least: row.get(4)? };
    Ok(StretchRecord {
        catalog: row.get(0)?,
        test: row.get(1)?,
        target: row.get(2)?,
        kind: row.get(3)?,
        earlier_start: row.get::<_, Option<Time>>(20)?.filter(|at| *at < since.commit.at),
        is_cut_off: row.get(21)?,
        since,
        renames: row.get::<_, Json<_>>(5)?.0,
        state,
        wiped: row.get::<_, Option<Json<_>>>(19)?.map(|wiped| wiped.0),
        last_reason: row.get(22)?,
    })
}
