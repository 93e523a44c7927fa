//! Sets of tests as column values.
//!
//! A first byte names the form. Plain bits suit a job's passes, which are a large and scattered
//! share of all tests. A Roaring bitmap suits every sparser set.

use roaring::RoaringBitmap;
use rusqlite::{
    ToSql,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};

const ROARING: u8 = 0;
const BITS: u8 = 1;

/// A column that holds a set. It reads as a bitmap, or as words whose lowest bit comes first.
pub(super) struct Set<T>(pub T);

impl ToSql for Set<&RoaringBitmap> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let Some(last) = self.0.max() else {
            return Ok(ToSqlOutput::Borrowed(ValueRef::Blob(&[])));
        };
        if self.0.serialized_size() > last as usize / 8 {
            let bits = words(self.0).into_iter().flat_map(u64::to_le_bytes);
            return Ok([BITS].into_iter().chain(bits).collect::<Vec<u8>>().into());
        }
        let mut bytes = vec![ROARING];
        self.0
            .serialize_into(&mut bytes)
            .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
        Ok(bytes.into())
    }
}

impl FromSql for Set<RoaringBitmap> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Ok(Self(match value.as_blob()? {
            [] => RoaringBitmap::new(),
            [BITS, bits @ ..] => RoaringBitmap::from_lsb0_bytes(0, bits),
            [_, bytes @ ..] => {
                RoaringBitmap::deserialize_from(bytes).map_err(FromSqlError::other)?
            }
        }))
    }
}

impl FromSql for Set<Vec<u64>> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Ok(Self(match value.as_blob()? {
            [BITS, bits @ ..] => {
                bits.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
            }
            _ => words(&Set::column_result(value)?.0),
        }))
    }
}

/// Those of `tests` that a stored set holds. For a few, this beats reading all of it.
pub(super) fn among(value: ValueRef<'_>, tests: &RoaringBitmap) -> FromSqlResult<RoaringBitmap> {
    Ok(match value.as_blob()? {
        [BITS, bits @ ..] => {
            let holds = |test: &u32| {
                bits.get(*test as usize / 8).is_some_and(|byte| byte >> (test % 8) & 1 == 1)
            };
            tests.iter().filter(holds).collect()
        }
        _ => Set::<RoaringBitmap>::column_result(value)?.0 & tests,
    })
}

fn words(set: &RoaringBitmap) -> Vec<u64> {
    let mut words = vec![0; set.max().map_or(0, |last| last as usize / 64 + 1)];
    for test in set {
        words[test as usize / 64] |= 1 << (test % 64);
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_sparse_and_dense_sets_read_back_in_every_way() {
        let db = rusqlite::Connection::open_in_memory().unwrap();
        let wanted = RoaringBitmap::from([0, 64, 65, 70_000, 90_000]);
        let sets = [RoaringBitmap::new(), [64, 70_000].into(), (1..80_000).step_by(3).collect()];
        for set in sets {
            let read = db.query_row("SELECT ?", [Set(&set)], |row| {
                let (whole, Set(words)): (Set<RoaringBitmap>, Set<Vec<u64>>) =
                    (row.get(0)?, row.get(0)?);
                Ok((whole.0, words, among(row.get_ref(0)?, &wanted)?))
            });
            assert_eq!(read.unwrap(), (set.clone(), words(&set), &set & &wanted));
        }
    }
}
