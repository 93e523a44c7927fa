//! The private text that a copy leaves out.

use std::collections::HashSet;

use rusqlite::params;
use unskip_model::{Decision, DecisionId};
use unskip_secrets::scrub;

use super::without_triggers;
use crate::{
    Result, Store,
    records::{KINDS, MergeRule},
};

impl Store {
    /// For a copy only. Decisions and rulings stay in force. [`Store::scrub`] removes the traces.
    pub fn withhold_reasons(&self) -> Result<()> {
        without_triggers(&self.db, || {
            for (start, _) in KINDS.iter().filter(|(_, rule)| *rule == MergeRule::Private) {
                self.execute("DELETE FROM document WHERE instr(name, ?) = 1", [start])?;
            }
            // Set-aside failures quote reasons.
            Ok(self.db.execute_batch(
                "UPDATE decision SET reason = '';
                 UPDATE ruling SET reason = '';
                 DELETE FROM set_aside WHERE job IN (SELECT job FROM ruling);
                 UPDATE lane SET settled = 0
                 WHERE id IN (SELECT lane FROM job WHERE id IN (SELECT job FROM ruling));",
            )?)
        })
    }

    /// For a copy only. A tracker's complaint may quote a ticket.
    pub fn withhold_problems(&self, instead: &str) -> Result<()> {
        self.execute("UPDATE source SET problem = ? WHERE problem IS NOT NULL", [instead])
    }

    /// Puts back the reasons that were withheld from the copy that this database came from.
    pub(crate) fn fill_in_reasons(&self, decisions: &[Decision]) -> Result<()> {
        let sql = "SELECT id FROM decision WHERE reason = ''";
        let lacking: HashSet<DecisionId> =
            self.query(sql, [], |row| row.get(0))?.into_iter().collect();
        for Decision { id, reason, .. } in decisions {
            if lacking.contains(id) && !reason.is_empty() {
                let sql = "UPDATE decision SET reason = ? WHERE id = ?";
                without_triggers(&self.db, || {
                    Ok(self.db.execute(sql, params![scrub(reason), id])?)
                })?;
            }
        }
        Ok(())
    }
}
