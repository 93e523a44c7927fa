//! Where local trials ran.

use rusqlite::params;
use serde::{Serialize, de::DeserializeOwned};
use unskip_model::JobKey;

use crate::{Result, Store, json::Json};

impl Store {
    /// A job that is stored twice keeps its first.
    pub fn add_circumstances(&self, job: &JobKey, circumstances: &impl Serialize) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO circumstances (job, circumstances) VALUES (?, ?)";
        self.execute(sql, params![job, Json(circumstances)]).map(drop)
    }

    pub fn circumstances<T: DeserializeOwned>(&self, job: &JobKey) -> Result<Option<T>> {
        self.query_one("SELECT circumstances FROM circumstances WHERE job = ?", [job], |row| {
            Ok(row.get::<_, Json<T>>(0)?.0)
        })
    }
}
