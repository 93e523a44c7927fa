//! The commits that changed a catalog, and the pull requests that brought them.

use std::collections::HashSet;

use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};
use unskip_model::{Branch, Commit, CommitId, RepoName};
use unskip_secrets::scrub;

use crate::{
    Result, Store,
    json::{Json, ScrubbedJson},
};

#[derive(Debug, Clone, PartialEq)]
pub struct CommitRecord {
    pub commit: Commit,
    /// The message after its subject.
    pub body: String,
    /// It was made in another repository, whose history a merge brought in.
    pub imported: bool,
    pub pull: Option<PullText>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PullText {
    pub repo: RepoName,
    pub number: u64,
    pub title: String,
    pub body: String,
}

const SELECT: &str = "SELECT id, at, author, subject, body, imported, pull FROM history_commit";

impl Store {
    /// One that is here already keeps its pull request. `cut_off` says that this clone lacks its parents.
    pub fn add_history_commit(
        &self,
        commit: &Commit,
        body: &str,
        imported: bool,
        cut_off: bool,
    ) -> Result<()> {
        let Commit { id, at, author, subject } = commit;
        self.execute(
            "INSERT INTO history_commit (id, at, author, subject, body, imported, cut_off)
             VALUES (?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT (id) DO UPDATE SET cut_off = min(cut_off, excluded.cut_off)",
            params![id, at, author, scrub(subject), scrub(body), imported, cut_off],
        )
    }

    pub fn history_commits(&self, ids: &HashSet<&CommitId>) -> Result<Vec<CommitRecord>> {
        let sql = format!("{SELECT} WHERE id IN (SELECT value FROM json_each(?))");
        self.query(&sql, [Json(ids)], read_record)
    }

    /// Those that began a present disable and whose pull request has not been looked for, newest first.
    pub fn commits_awaiting_pull(&self, branch: &Branch) -> Result<Vec<CommitRecord>> {
        let sql = format!(
            "{SELECT} WHERE id IN (SELECT began FROM history_stretch WHERE branch = ? AND ended IS NULL)
             AND pull IS NULL AND NOT imported ORDER BY at DESC"
        );
        self.query(&sql, [branch], read_record)
    }

    /// Records a commit's pull request, or that it has none.
    pub fn save_commit_pull(&self, commit: &CommitId, pull: Option<&PullText>) -> Result<()> {
        let sql = "UPDATE history_commit SET pull = ? WHERE id = ?";
        self.execute(sql, params![ScrubbedJson(pull), commit])
    }
}

fn read_record(row: &Row<'_>) -> rusqlite::Result<CommitRecord> {
    Ok(CommitRecord {
        commit: read_commit(row, 0)?,
        body: row.get(4)?,
        imported: row.get(5)?,
        pull: row.get::<_, Option<Json<_>>>(6)?.and_then(|pull| pull.0),
    })
}

/// Reads `id, at, author, subject` from four columns.
pub(super) fn read_commit(row: &Row<'_>, first: usize) -> rusqlite::Result<Commit> {
    Ok(Commit {
        id: row.get(first)?,
        at: row.get(first + 1)?,
        author: row.get(first + 2)?,
        subject: row.get(first + 3)?,
    })
}
