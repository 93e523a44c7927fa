//! Copies rows whatever their columns are, so that a new column is never left behind.

use rusqlite::{params_from_iter, types::Value};

use crate::{Result, Store};

/// What to do where both have a row with one key.
pub(super) enum Conflict {
    Keep,
    /// Take the other's if this holds. It calls that row `excluded`.
    TakeIf(&'static str),
}

impl Store {
    fn columns(&self, table: &str) -> Result<Vec<String>> {
        self.query("SELECT name FROM pragma_table_info(?)", [table], |row| row.get(0))
    }

    pub(super) fn values(
        &self,
        sql: &str,
        params: impl rusqlite::Params,
    ) -> Result<Vec<Vec<Value>>> {
        self.query(sql, params, |row| {
            (0..row.as_ref().column_count()).map(|column| row.get(column)).collect()
        })
    }

    pub(super) fn copy_rows(&self, other: &Self, table: &str, conflict: Conflict) -> Result<()> {
        let rows = other.values(&format!("SELECT * FROM {table}"), [])?;
        self.insert_rows(table, rows, conflict)
    }

    pub(super) fn insert_rows(
        &self,
        table: &str,
        rows: impl IntoIterator<Item = Vec<Value>>,
        conflict: Conflict,
    ) -> Result<()> {
        let columns = self.columns(table)?;
        let action = match conflict {
            Conflict::Keep => "NOTHING".to_owned(),
            Conflict::TakeIf(condition) => {
                let each = columns.iter().map(|column| format!("{column} = excluded.{column}"));
                format!("UPDATE SET {} WHERE {condition}", Vec::from_iter(each).join(", "))
            }
        };
        let slots = vec!["?"; columns.len()].join(", ");
        let sql = format!("INSERT INTO {table} VALUES ({slots}) ON CONFLICT DO {action}");
        rows.into_iter().try_for_each(|row| self.execute(&sql, params_from_iter(row)))
    }
}
