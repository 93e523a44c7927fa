//! What was repaired as a project opened. It is kept until there is someone to tell.

use unskip_model::wording::{count, list};
use unskip_store::{
    Merged, Store,
    records::{self, News},
};

use crate::Result;

pub(crate) fn keep(store: &Store, news: News) -> Result<()> {
    Ok(store.update(records::untold_news(), |untold| untold.push(news))?)
}

pub(crate) fn take(store: &Store) -> Result<Vec<News>> {
    if untold(store)?.is_empty() {
        return Ok(Vec::new());
    }
    store.transaction(|| {
        let untold = untold(store)?;
        store.put(records::untold_news(), &Vec::new())?;
        Ok(untold)
    })
}

fn untold(store: &Store) -> Result<Vec<News>> {
    Ok(store.get(records::untold_news())?.unwrap_or_default())
}

/// As `2 decisions and 1 job`, unless a merge brought nothing.
pub(crate) fn gained(merged: &Merged) -> Option<String> {
    let Merged { decisions, jobs, rulings, trials, .. } = *merged;
    let mut counts =
        vec![(decisions, "decision"), (jobs, "job"), (rulings, "ruling"), (trials, "trial")];
    counts.retain(|(number, _)| *number > 0);
    (!counts.is_empty()).then(|| list(counts.into_iter().map(|(number, noun)| count(number, noun))))
}
