//! Small documents that are read and replaced whole.

use rusqlite::params;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Result, Store, json::Json};

impl Store {
    pub fn document<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        self.query_one("SELECT body FROM document WHERE name = ?", [name], |row| {
            Ok(row.get::<_, Json<T>>(0)?.0)
        })
    }

    pub fn save_document(&self, name: &str, body: &impl Serialize) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO document (name, body) VALUES (?, ?)",
            params![name, Json(body)],
        )?;
        Ok(())
    }
}
