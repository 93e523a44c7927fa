//! Catalog history: how far each branch has been read, and what was found.

mod commits;
mod stretches;

use rusqlite::params;
use serde::de::DeserializeOwned;
use unskip_model::{
    Branch, CatalogId, CommitId, TestName,
    history::{CatalogHistory, Fault, Unreadable},
};

use crate::{
    Result, Store,
    json::{Json, from_json},
};
pub use commits::{CommitRecord, PullText};

/// How far a branch has been read.
#[derive(Debug, Clone, PartialEq)]
pub struct Checkpoint {
    pub head: CommitId,
    /// Whatever else decides what a reading finds.
    pub reading: String,
}

impl Store {
    pub fn history_checkpoint(&self, branch: &Branch) -> Result<Option<Checkpoint>> {
        self.query_one(
            "SELECT head, reading FROM history_branch WHERE branch = ?",
            [branch],
            |row| Ok(Checkpoint { head: row.get(0)?, reading: row.get(1)? }),
        )
    }

    pub fn save_history_checkpoint(&self, branch: &Branch, checkpoint: &Checkpoint) -> Result<()> {
        self.execute(
            "INSERT INTO history_branch (branch, head, reading) VALUES (?1, ?2, ?3)
             ON CONFLICT (branch) DO UPDATE SET head = ?2, reading = ?3",
            params![branch, checkpoint.head, checkpoint.reading],
        )
    }

    pub fn forget_history(&self, branch: &Branch) -> Result<()> {
        self.execute("DELETE FROM history_branch WHERE branch = ?", [branch])
    }

    pub fn catalog_history(
        &self,
        branch: &Branch,
        catalog: &CatalogId,
    ) -> Result<Option<CatalogHistory>> {
        let history = self.query_one(
            "SELECT tests, unreadable, faults FROM history_catalog WHERE branch = ? AND catalog = ?",
            params![branch, catalog],
            |row| {
                Ok(CatalogHistory {
                    stretches: Vec::new(),
                    tests: row.get::<_, Json<_>>(0)?.0,
                    unreadable: row.get::<_, Json<_>>(1)?.0,
                    faults: row.get::<_, Json<_>>(2)?.0,
                })
            },
        )?;
        let Some(history) = history else { return Ok(None) };
        let stretches = self.stretches_of_catalog(branch, catalog)?;
        Ok(Some(CatalogHistory { stretches, ..history }))
    }

    /// Replaces a catalog's history. Its branch and its commits must have been saved.
    pub fn save_catalog_history(
        &self,
        branch: &Branch,
        catalog: &CatalogId,
        history: &CatalogHistory,
    ) -> Result<()> {
        let CatalogHistory { stretches, tests, unreadable, faults } = history;
        self.transaction(|| {
            self.execute(
                "DELETE FROM history_catalog WHERE branch = ? AND catalog = ?",
                params![branch, catalog],
            )?;
            self.execute(
                "INSERT INTO history_catalog (branch, catalog, tests, unreadable, faults)
                 VALUES (?, ?, ?, ?, ?)",
                params![branch, catalog, Json(tests), Json(unreadable), Json(faults)],
            )?;
            self.add_earlier_dates(stretches)?;
            stretches.iter().try_for_each(|stretch| self.add_stretch(branch, stretch))
        })
    }

    pub fn catalogs(&self, branch: &Branch) -> Result<Vec<CatalogId>> {
        let sql = "SELECT catalog FROM history_catalog WHERE branch = ? ORDER BY catalog";
        self.query(sql, [branch], |row| row.get(0))
    }

    /// Those of every branch.
    pub fn all_catalogs(&self) -> Result<Vec<CatalogId>> {
        self.query("SELECT DISTINCT catalog FROM history_catalog ORDER BY 1", [], |row| row.get(0))
    }

    pub fn catalog_tests(&self, branch: &Branch) -> Result<Vec<TestName>> {
        self.catalog_lists("tests", branch)
    }

    pub fn unreadable_files(&self, branch: &Branch) -> Result<Vec<Unreadable>> {
        self.catalog_lists("unreadable", branch)
    }

    pub fn catalog_faults(&self, branch: &Branch) -> Result<Vec<Fault>> {
        self.catalog_lists("faults", branch)
    }

    /// The lists in one column, of all the branch's catalogs together.
    fn catalog_lists<T: DeserializeOwned>(
        &self,
        column: &'static str,
        branch: &Branch,
    ) -> Result<Vec<T>> {
        let sql = format!("SELECT {column} FROM history_catalog WHERE branch = ? ORDER BY catalog");
        Ok(self.query(&sql, [branch], from_json::<Vec<T>>)?.into_iter().flatten().collect())
    }
}
