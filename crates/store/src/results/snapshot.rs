//! Many small reads as one.

use crate::{Error, Store};

impl Store {
    /// Runs reads on one view of the database, without waiting for writers. Each read would
    /// otherwise take and release a file lock of its own.
    pub fn snapshot<T, E: From<Error>>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        if !self.db.is_autocommit() {
            return work();
        }
        let transaction = self.db.unchecked_transaction().map_err(Error::from)?;
        let value = work()?;
        transaction.commit().map_err(Error::from)?;
        Ok(value)
    }
}
