//! The stretches in which a test was off on a target.

use std::collections::HashMap;

use rusqlite::{Params, Row, params};
use serde::{Deserialize, Serialize};
use unskip_model::{
    Branch, CatalogId, Commit, CommitId, DisableKey, End, Entry, Kind, Since, Target, TestName,
    Time,
};

use super::commits::read_commit;
use crate::{Result, Store, json::Json};

#[derive(Debug, Clone, PartialEq)]
pub struct StretchRecord {
    pub catalog: CatalogId,
    pub test: TestName,
    pub target: Target,
    pub kind: Kind,
    /// A commit that was rewritten has the date that it had before, here and at the end.
    pub since: Since,
    /// Set if the test was off before `since` in a history that has been replaced.
    pub earlier_start: Option<Time>,
    /// A shallow clone hides when it began.
    pub is_cut_off: bool,
    /// Oldest first.
    pub renames: Vec<Rename>,
    pub state: StretchState,
    pub wiped: Option<Wiped>,
}

/// A stretch ended with its file emptied or its test gone, which may be an accident. This is what
/// it needs to go on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wiped {
    /// Its file is still there, and has lost all its entries.
    #[serde(default)]
    pub is_file_emptied: bool,
    pub former_heading: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum StretchState {
    Present(Box<Present>),
    Ended(End),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Present {
    pub entry: Entry,
    /// The heading that it had in a file which it has since left.
    pub former_heading: Option<String>,
    /// The file that does not parse and may still hold it. `entry` is then the last one read.
    pub held_by: Option<String>,
    pub last_reenabled: Option<Time>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rename {
    pub from: TestName,
    pub commit: Commit,
}

impl StretchRecord {
    /// From when a failure may be this stretch's. Absent if any may be.
    pub fn off_since(&self) -> Option<Time> {
        (!self.is_cut_off).then(|| self.earlier_start.unwrap_or(self.since.commit.at))
    }

    pub fn end(&self) -> Option<&End> {
        match &self.state {
            StretchState::Present(_) => None,
            StretchState::Ended(end) => Some(end),
        }
    }
}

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
        let earliest = |commit: &str, is_sure: bool| {
            format!(
                "(SELECT min(at) FROM earlier_date AS d
                  WHERE (d.catalog, d.test, d.target, d.commit_id, d.is_sure)
                      = (s.catalog, s.test, s.target, {commit}, {is_sure}))"
            )
        };
        let (began_at, ended_at) = (earliest("began", true), earliest("ended", true));
        let earlier_start = earliest("began", false);
        let sql = format!(
            "SELECT catalog, test, target, kind, at_least, renames,
                    entry, former_heading, held_by, last_reenabled, end_cause,
                    b.id, coalesce({began_at}, b.at), b.author, b.subject,
                    e.id, coalesce({ended_at}, e.at), e.author, e.subject,
                    wiped, {earlier_start}, at_least AND b.cut_off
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
                 renames, ended, end_cause, entry, former_heading, held_by, last_reenabled, wiped)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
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
            ],
        )?;
        Ok(())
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
    })
}
