//! What was mended as a project opened. It is kept until there is someone to tell.

use serde::{Deserialize, Serialize};
use unskip_model::wording::{count, list};
use unskip_store::{Merged, Store};

use crate::Result;

const UNTOLD: &str = "backup/news";

#[derive(Serialize, Deserialize)]
pub(crate) struct News {
    pub text: String,
    /// It could not be mended in full.
    pub is_loss: bool,
}

impl News {
    pub fn keep(self, store: &Store) -> Result<()> {
        store.transaction(|| {
            let mut untold = untold(store)?;
            untold.push(self);
            Ok(store.save_document(UNTOLD, &untold)?)
        })
    }
}

pub(crate) fn take(store: &Store) -> Result<Vec<News>> {
    if untold(store)?.is_empty() {
        return Ok(Vec::new());
    }
    store.transaction(|| {
        let untold = untold(store)?;
        store.save_document(UNTOLD, &Vec::<News>::new())?;
        Ok(untold)
    })
}

fn untold(store: &Store) -> Result<Vec<News>> {
    Ok(store.document(UNTOLD)?.unwrap_or_default())
}

/// As `2 decisions and 1 job`, unless a merge brought nothing.
pub(crate) fn gained(merged: &Merged) -> Option<String> {
    let Merged { decisions, jobs, rulings, trials, .. } = *merged;
    let mut counts =
        vec![(decisions, "decision"), (jobs, "job"), (rulings, "ruling"), (trials, "trial")];
    counts.retain(|(number, _)| *number > 0);
    (!counts.is_empty()).then(|| list(counts.into_iter().map(|(number, noun)| count(number, noun))))
}
