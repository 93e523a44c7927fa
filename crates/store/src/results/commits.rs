//! The order of the branch's commits, kept so that a new job needs no walk through git.

use rusqlite::params;
use unskip_model::CommitId;

use crate::{Result, Store};

impl Store {
    pub fn any_job_has_a_commit(&self) -> Result<bool> {
        let sql = "SELECT 1 FROM job WHERE commit_id IS NOT NULL LIMIT 1";
        Ok(self.query_one(sql, [], |_| Ok(()))?.is_some())
    }

    /// The newest ordered commit, and its position.
    pub fn last_ordered_commit(&self) -> Result<Option<(CommitId, u32)>> {
        let sql = "SELECT commit_id, position FROM commit_order ORDER BY position DESC LIMIT 1";
        self.query_one(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    pub fn commit_position(&self, commit: &CommitId) -> Result<Option<u32>> {
        let sql = "SELECT position FROM commit_order WHERE commit_id = ?";
        self.query_one(sql, [commit], |row| row.get(0))
    }

    /// Replaces the order from position `first` on, and unsettles the lanes that this concerns.
    pub fn order_commits(&self, first: u32, commits: &[CommitId]) -> Result<()> {
        let unsettle = "UPDATE lane SET settled = 0 WHERE id IN (
            SELECT lane FROM commit_order JOIN job USING (commit_id) WHERE position >= ?)";
        self.transaction(|| {
            self.execute(unsettle, [first])?;
            self.execute("DELETE FROM commit_order WHERE position >= ?", [first])?;
            for (position, commit) in (first..).zip(commits) {
                self.execute("REPLACE INTO commit_order VALUES (?, ?)", params![commit, position])?;
            }
            self.execute(unsettle, [first]).map(drop)
        })
    }
}
