//! The mark by which a database is known to be the one that the files beside it come from.

use unskip_model::Time;
use unskip_store::Store;

use crate::Result;

/// When the newest daily copy was made.
pub(super) const LAST: &str = "backup/last";

pub(super) fn last(store: &Store) -> Result<Option<Time>> {
    Ok(store.document::<Option<Time>>(LAST)?.flatten())
}

/// Marks a database that has no daily copy yet, or has just been compared with them.
pub(super) fn mark_present(store: &Store) -> Result<()> {
    if last(store)?.is_none() {
        store.save_document(LAST, &Time::from_unix(0))?;
    }
    Ok(())
}

/// Has the next command compare a database with the daily copies, which may be newer than it is.
pub(crate) fn mark_replaced(store: &Store) -> Result<()> {
    Ok(store.save_document(LAST, &None::<Time>)?)
}
