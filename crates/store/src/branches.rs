//! The branches that decisions and jobs name, and what became of each.

use std::collections::HashMap;

use rusqlite::params;
use unskip_model::Branch;

use crate::{Result, Store, records};

#[derive(Debug, Clone, PartialEq)]
pub struct BranchRecord {
    pub name: Branch,
    /// It is or was the repository's default branch, here or for a teammate.
    pub was_default: bool,
    pub renamed_to: Option<Branch>,
}

/// The branches that have been renamed, each with its present name.
#[derive(Default)]
pub struct Renames(HashMap<Branch, Branch>);

impl Renames {
    pub fn present_name<'a>(&'a self, branch: &'a Branch) -> &'a Branch {
        self.0.get(branch).unwrap_or(branch)
    }
}

impl Store {
    pub fn renames(&self) -> Result<Renames> {
        let renamed = self.branches()?.into_iter().filter_map(|it| Some((it.name, it.renamed_to?)));
        Ok(Renames(renamed.collect()))
    }

    pub fn branches(&self) -> Result<Vec<BranchRecord>> {
        self.query("SELECT name, was_default, renamed_to FROM branch ORDER BY name", [], |row| {
            let (name, was_default, renamed_to) = row.try_into()?;
            Ok(BranchRecord { name, was_default, renamed_to })
        })
    }

    pub fn former_names(&self, branch: &Branch) -> Result<Vec<Branch>> {
        self.query("SELECT name FROM branch WHERE renamed_to = ?", [branch], |row| row.get(0))
    }

    /// Notes a branch that is in use under this name.
    pub fn save_branch(&self, name: &Branch, is_default: bool) -> Result<()> {
        self.execute("REPLACE INTO branch VALUES (?, ?, NULL)", params![name, is_default])
    }

    /// Takes a teammate's word that it is or was the default, and says whether that is news.
    pub fn note_default_branch(&self, name: &Branch) -> Result<bool> {
        let sql = "INSERT INTO branch (name, was_default) VALUES (?, 1)
                   ON CONFLICT DO UPDATE SET was_default = 1 WHERE NOT was_default";
        Ok(self.change(sql, [name])? > 0)
    }

    /// Moves jobs and trials to the new name. Decisions keep the old one, which teammates have too.
    pub fn rename_branch(&self, from: &Branch, to: &Branch) -> Result<()> {
        self.transaction(|| {
            self.execute("UPDATE branch SET renamed_to = NULL WHERE name = ?", [to])?;
            let sql = "UPDATE branch SET renamed_to = ?2 WHERE ?1 IN (name, renamed_to)";
            self.execute(sql, [from, to])?;
            // Its history moves too, as what its decisions were made on. The next reading goes on from there.
            if self.history_checkpoint(from)?.is_some() {
                self.forget_history(to)?;
                self.db.pragma_update(None, "defer_foreign_keys", true)?;
                for table in ["history_branch", "history_catalog", "history_stretch"] {
                    self.execute(
                        &format!("UPDATE {table} SET branch = ?2 WHERE branch = ?1"),
                        [from, to],
                    )?;
                }
            }
            if self.indexed_head(from)?.is_some() {
                self.index_commits(to, 0, &[])?;
                self.execute("UPDATE branch_commit SET branch = ?2 WHERE branch = ?1", [from, to])?;
            }
            let sql = "UPDATE OR REPLACE former_commit SET branch = ?2 WHERE branch = ?1";
            self.execute(sql, [from, to])?;
            self.execute("UPDATE job SET branch = ?2 WHERE branch = ?1", [from, to])?;
            for mut trial in self.trials()?.into_iter().filter(|trial| trial.branch == *from) {
                trial.rename_branch(to);
                self.save_trial(&trial)?;
            }
            let reviews = [from, to].map(|branch| records::reviews_held(branch).name);
            self.execute("UPDATE OR IGNORE document SET name = ?2 WHERE name = ?1", reviews)?;
            self.unsettle_all()
        })
    }
}
