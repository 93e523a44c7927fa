//! Trials on CI, each read and replaced whole.

use rusqlite::params;
use unskip_model::trial::Trial;

use crate::{
    Result, Store,
    json::{Json, from_json},
};

impl Store {
    /// Newest first.
    pub fn trials(&self) -> Result<Vec<Trial>> {
        let sql = "SELECT body FROM trial ORDER BY id DESC";
        self.query(sql, [], from_json)
    }

    /// Takes in those of another database, and says how many were new or had got further. Each
    /// database numbers its own, so one may get a new number.
    pub fn join_trials(&self, mut theirs: Vec<Trial>) -> Result<usize> {
        let (mut ours, mut changed) = (self.trials()?, 0);
        theirs.sort_by_key(|trial| (trial.started_at, trial.first_number()));
        let new = theirs.iter().filter(|trial| !ours.iter().any(|known| known.is_same_as(trial)));
        let mut highest = ours.iter().chain(new).map(|trial| trial.id).max().unwrap_or(0);
        for mut trial in theirs {
            if let Some(known) = ours.iter().find(|known| known.is_same_as(&trial)) {
                let mut joined = known.clone();
                joined.join(trial);
                if joined == *known {
                    continue;
                }
                trial = joined;
            } else {
                if ours.iter().any(|known| known.id == trial.id) {
                    highest += 1;
                    trial.renumber(highest);
                }
                ours.push(trial.clone());
            }
            self.save_trial(&trial)?;
            changed += 1;
        }
        Ok(changed)
    }

    /// One that has not changed is not written, so that the window does not reload for nothing.
    pub fn save_trial(&self, trial: &Trial) -> Result<()> {
        let sql = "INSERT INTO trial (id, body) VALUES (?, ?)
                   ON CONFLICT (id) DO UPDATE SET body = excluded.body WHERE body != excluded.body";
        self.execute(sql, params![trial.id, Json(trial)])
    }
}
