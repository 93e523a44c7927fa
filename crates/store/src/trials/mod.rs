//! Trials on CI, each read and replaced whole.

use rusqlite::params;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Result, Store, json::Json};

impl Store {
    /// Newest first.
    pub fn trials<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        let sql = "SELECT body FROM trial ORDER BY id DESC";
        self.query(sql, [], |row| Ok(row.get::<_, Json<T>>(0)?.0))
    }

    /// One that has not changed is not written, so that the window does not reload for nothing.
    pub fn save_trial(&self, id: u32, trial: &impl Serialize) -> Result<()> {
        let sql = "INSERT INTO trial (id, body) VALUES (?, ?)
                   ON CONFLICT (id) DO UPDATE SET body = excluded.body WHERE body != excluded.body";
        self.execute(sql, params![id, Json(trial)]).map(drop)
    }
}
