//! The append-only log of decisions.

use rusqlite::params;
use serde::{Deserialize, Serialize};
use unskip_model::{Action, Decision, DecisionId, DisableKey, Landmark, TestName};
use unskip_secrets::scrub;

use crate::{
    Result, Store,
    json::{Json, from_json},
    privacy::without_triggers,
};

/// The stretch that a decision was on, in a history that has since been read again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub decision: DecisionId,
    /// As it was named there.
    pub test: TestName,
    pub began: Landmark,
    pub has_ended: bool,
}

impl Store {
    /// Adds the decisions that are not here yet, and says how many those were.
    pub fn add_decisions(&self, decisions: &[Decision]) -> Result<usize> {
        self.transaction(|| {
            self.fill_in_reasons(decisions)?;
            decisions.iter().try_for_each(|decision| self.fill_in_promise(decision))?;
            decisions.iter().map(|decision| self.add_decision(decision)).sum()
        })
    }

    /// A release of format 7 took in a teammate's promise without its owner or its date.
    fn fill_in_promise(&self, Decision { id, action, .. }: &Decision) -> Result<()> {
        let bare = match action.clone() {
            Action::Snooze { until, owner: Some(_) } => Action::Snooze { until, owner: None },
            Action::Assign { owner, due: Some(_) } => Action::Assign { owner, due: None },
            _ => return Ok(()),
        };
        let sql = "SELECT action FROM decision WHERE id = ?";
        if self.query_one(sql, [id], from_json)? == Some(bare) {
            let sql = "UPDATE decision SET action = ? WHERE id = ?";
            without_triggers(&self.db, || Ok(self.db.execute(sql, params![Json(action), id])?))?;
        }
        Ok(())
    }

    fn add_decision(&self, decision: &Decision) -> Result<usize> {
        let Decision { id, at, author, disable, action, reason, basis } = decision;
        let DisableKey { branch, catalog, test, target } = disable;
        let basis = basis.as_ref().map(Json);
        self.change(
            "INSERT INTO decision (id, at, author, branch, catalog, test, target, action, reason, basis)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING",
            params![id, at, author, branch, catalog, test, target, Json(action), scrub(reason), basis],
        )
    }

    /// Every decision, in [their order](Decision::order).
    pub fn decisions(&self) -> Result<Vec<Decision>> {
        let mut decisions = self.query("SELECT * FROM decision", [], |row| {
            Ok(Decision {
                id: row.get("id")?,
                at: row.get("at")?,
                author: row.get("author")?,
                disable: DisableKey {
                    branch: row.get("branch")?,
                    catalog: row.get("catalog")?,
                    test: row.get("test")?,
                    target: row.get("target")?,
                },
                action: row.get::<_, Json<_>>("action")?.0,
                reason: row.get("reason")?,
                basis: row.get::<_, Option<Json<_>>>("basis")?.map(|basis| basis.0),
            })
        })?;
        decisions.sort_by(|one, other| one.order().cmp(&other.order()));
        Ok(decisions)
    }

    pub fn add_placement(&self, placement: &Placement) -> Result<()> {
        let Placement { decision, test, began: Landmark { commit, subject }, has_ended } =
            placement;
        let sql = "INSERT OR IGNORE INTO placement VALUES (?, ?, ?, ?, ?)";
        self.execute(sql, params![decision, test, commit, subject, has_ended])
    }

    pub fn placements(&self) -> Result<Vec<Placement>> {
        self.query("SELECT decision, test, commit_id, subject, ended FROM placement", [], |row| {
            let (decision, test, commit, subject, has_ended) = row.try_into()?;
            Ok(Placement { decision, test, began: Landmark { commit, subject }, has_ended })
        })
    }
}
