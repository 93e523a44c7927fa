//! Tickets whose text names a test.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use unskip_model::{
    TestName, TicketKey,
    wording::{is_in_a_name, names},
};
use unskip_store::{Store, tickets::Passage};

use crate::Result;

/// The most passages that are looked at for one name.
const MAX_PASSAGES: u32 = 1000;

/// The comments and descriptions that name a test's case, in no order.
pub(super) fn naming(store: &Store, test: &TestName) -> Result<Vec<Passage>> {
    let name = test.case();
    let hits = store.search_tickets(&[name], MAX_PASSAGES)?;
    Ok(hits.into_iter().map(|hit| hit.passage).filter(|found| names(&found.text, name)).collect())
}

/// For each of these names, the tickets that hold it.
pub(crate) fn tickets_naming<'a>(
    store: &Store,
    wanted: impl Iterator<Item = &'a str>,
) -> Result<HashMap<&'a str, BTreeSet<TicketKey>>> {
    // A name is looked for only where its first word is, which one pass over the text finds.
    let by_first_word = wanted.unique().into_group_map_by(|name| words(name).next());
    let mut found = HashMap::<_, BTreeSet<_>>::new();
    for Passage { ticket, text, .. } in store.ticket_passages()? {
        let words: HashSet<_> = words(&text).map(Some).collect();
        let candidates = words.iter().filter_map(|word| by_first_word.get(word)).flatten();
        for name in candidates.filter(|name| names(&text, name)) {
            found.entry(*name).or_default().insert(ticket.clone());
        }
    }
    Ok(found)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_in_a_name(letter)).filter(|word| !word.is_empty())
}
