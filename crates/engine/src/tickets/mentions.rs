//! Tickets whose text names a test.

use unskip_model::TestName;
use unskip_store::tickets::Passage;

use crate::{Project, Result};

/// The most passages that are looked at for one name.
const MAX_PASSAGES: u32 = 1000;

/// The comments and descriptions that name a test's case, in no order.
pub(super) fn naming(project: &Project, test: &TestName) -> Result<Vec<Passage>> {
    let name = test.case();
    let hits = project.store.search_tickets(&[name], MAX_PASSAGES)?;
    Ok(hits.into_iter().map(|hit| hit.passage).filter(|found| names(&found.text, name)).collect())
}

/// Whether the text holds the whole name: `Unit_Copy_Async` does not name `Unit_Copy`.
pub(super) fn names(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(start, _)| {
        !text[..start].ends_with(is_in_a_name)
            && !text[start + name.len()..].starts_with(is_in_a_name)
    })
}

fn is_in_a_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
