//! Catalog history. A shallow or squashed clone cannot read it again, so the fuller one is kept.

use std::cmp::Reverse;

use unskip_model::{Branch, Time};

use super::{Merge, Prefer, rows::Conflict};
use crate::{Result, Store};

/// How many beginnings and ends it has seen, and how far back it goes.
type Fullness = (u32, Option<Reverse<Time>>);

pub(super) fn fuller(Merge { this, other, prefer, .. }: &mut Merge<'_>) -> Result<()> {
    let renames = this.renames()?;
    let branches: Vec<Branch> =
        other.query("SELECT branch FROM history_branch", [], |row| row.get(0))?;
    for branch in branches {
        let now = renames.present_name(&branch);
        let ours = fullness(this, &branch)?.max(fullness(this, now)?);
        let theirs = fullness(other, &branch)?;
        if theirs < ours || (theirs == ours && *prefer == Prefer::This) {
            continue;
        }
        // All is read before anything is replaced, since the other may be damaged.
        let read = |(table, order)| {
            let sql = format!("SELECT * FROM {table} WHERE branch = ? ORDER BY {order}");
            Ok((table, other.values(&sql, [&branch])?))
        };
        let tables = [
            ("history_branch", "branch"),
            ("history_catalog", "rowid"),
            ("history_stretch", "rowid"),
        ];
        let tables = tables.into_iter().map(read).collect::<Result<Vec<_>>>()?;
        this.copy_rows(other, "history_commit", Conflict::TakeIf("excluded.cut_off < cut_off"))?;
        this.forget_history(&branch)?;
        for (table, rows) in tables {
            this.insert_rows(table, rows, Conflict::Keep)?;
        }
    }
    Ok(())
}

fn fullness(store: &Store, branch: &Branch) -> Result<Option<Fullness>> {
    let sql = "SELECT count(ended) + count(nullif(at_least, 1)), min(at) FROM history_branch
               LEFT JOIN history_stretch USING (branch) LEFT JOIN history_commit ON id = began
               WHERE branch = ? GROUP BY branch";
    store.query_one(sql, [branch], |row| {
        Ok((row.get(0)?, row.get::<_, Option<Time>>(1)?.map(Reverse)))
    })
}
