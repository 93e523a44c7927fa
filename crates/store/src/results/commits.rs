//! The commits of each branch, kept so that no question about one needs a walk through git.

use rusqlite::params;
use unskip_model::{Branch, CommitId, CommitPlace};

use crate::{Result, Store};

impl Store {
    pub fn any_job_has_a_commit(&self) -> Result<bool> {
        let sql = "SELECT 1 FROM job WHERE commit_id IS NOT NULL LIMIT 1";
        Ok(self.query_one(sql, [], |_| Ok(()))?.is_some())
    }

    /// The branch's head when it was last indexed, and its position.
    pub fn indexed_head(&self, branch: &Branch) -> Result<Option<(CommitId, u32)>> {
        let sql = "SELECT commit_id, joined FROM branch_commit
                   WHERE branch = ? AND base = joined ORDER BY joined DESC LIMIT 1";
        self.query_one(sql, [branch], |row| row.try_into())
    }

    pub fn oldest_indexed_commit(&self, branch: &Branch) -> Result<Option<CommitId>> {
        let sql = "SELECT commit_id FROM branch_commit
                   WHERE branch = ? AND base = joined AND joined = 0";
        self.query_one(sql, [branch], |row| row.get(0))
    }

    pub fn commit_place(&self, branch: &Branch, commit: &CommitId) -> Result<Option<CommitPlace>> {
        let sql = "SELECT joined, base FROM branch_commit WHERE branch = ? AND commit_id = ?";
        self.query_one(sql, params![branch, commit], |row| {
            Ok(CommitPlace { joined: row.get(0)?, base: row.get(1)? })
        })
    }

    /// Whether the branch had it once, and this clone's copy of the branch does not.
    pub fn is_former_commit(&self, branch: &Branch, commit: &CommitId) -> Result<bool> {
        let sql = "SELECT 1 FROM former_commit WHERE branch = ? AND commit_id = ?";
        Ok(self.query_one(sql, params![branch, commit], |_| Ok(()))?.is_some())
    }

    /// Replaces the commits that joined at position `first` or later, and unsettles the lanes that
    /// this concerns.
    pub fn index_commits(
        &self,
        branch: &Branch,
        first: u32,
        commits: &[(CommitId, CommitPlace)],
    ) -> Result<()> {
        let unsettle = "UPDATE lane SET settled = 0 WHERE id IN (
            SELECT lane FROM job JOIN branch_commit USING (branch, commit_id)
            WHERE branch = ? AND joined >= ?)";
        let from_first = params![branch, first];
        self.transaction(|| {
            self.execute(unsettle, from_first)?;
            // A trigger would log each of a hundred thousand commits.
            self.execute("INSERT INTO job_change (job) VALUES (NULL)", [])?;
            let remember = "INSERT OR IGNORE INTO former_commit
                SELECT branch, commit_id FROM branch_commit WHERE branch = ? AND joined >= ?";
            self.execute(remember, from_first)?;
            self.execute("DELETE FROM branch_commit WHERE branch = ? AND joined >= ?", from_first)?;
            for (commit, CommitPlace { joined, base }) in commits {
                let sql = "REPLACE INTO branch_commit VALUES (?, ?, ?, ?)";
                self.execute(sql, params![branch, commit, joined, base])?;
            }
            let still_here = "DELETE FROM former_commit WHERE (branch, commit_id) IN (
                SELECT branch, commit_id FROM branch_commit WHERE branch = ? AND joined >= ?)";
            self.execute(still_here, from_first)?;
            self.execute(unsettle, from_first)
        })
    }
}
