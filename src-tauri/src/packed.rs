//! The board as the web view gets it. Rows share most of their values, and sending and parsing
//! each value once takes a fraction of the time. `ui/src/backend/columns.ts` unpacks it.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use serde_json::value::RawValue;
use unskip_engine::{Error, ErrorKind, Result, board::Board};

#[derive(Serialize)]
pub struct PackedBoard {
    /// Without its disables.
    board: Board,
    disables: BTreeMap<String, Column>,
}

/// One field of every row.
#[derive(Default, Serialize)]
struct Column {
    values: Vec<Box<RawValue>>,
    /// For each row, a position in `values`.
    rows: Vec<usize>,
}

impl PackedBoard {
    pub fn of(mut board: Board) -> Result<Self> {
        let disables = columns(&std::mem::take(&mut board.disables))
            .map_err(|error| Error::caused_by(ErrorKind::Source, &error))?;
        Ok(Self { board, disables })
    }
}

/// Every row must have every field.
fn columns(rows: &[impl Serialize]) -> serde_json::Result<BTreeMap<String, Column>> {
    let texts = rows.iter().map(serde_json::to_string).collect::<serde_json::Result<Vec<_>>>()?;
    let mut columns = HashMap::<&str, (Column, HashMap<&str, usize>)>::new();
    for text in &texts {
        for (field, value) in serde_json::from_str::<BTreeMap<&str, &RawValue>>(text)? {
            let (column, positions) = columns.entry(field).or_default();
            let position = positions.entry(value.get()).or_insert_with(|| {
                column.values.push(value.to_owned());
                column.values.len() - 1
            });
            column.rows.push(*position);
        }
    }
    Ok(columns.into_iter().map(|(field, (column, _))| (field.to_owned(), column)).collect())
}
