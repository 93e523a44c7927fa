//! Edits in a format where one entry stands for every target, and none can be left out of it.

use super::{Edit, EditError, inexpressible};
use crate::{EVERYWHERE, Evaluation};

/// Drops each re-enable that another, on every target, includes. Refuses one that stands alone.
pub(crate) fn without_parts(catalog: &Evaluation, edits: &[Edit]) -> Result<Vec<Edit>, EditError> {
    let (entries, everywhere) = (catalog.by_pair(), EVERYWHERE.into());
    let mut kept = Vec::new();
    for edit @ Edit { test, target, action } in edits {
        let is_part =
            entries.contains_key(&(test, &everywhere)) && !entries.contains_key(&(test, target));
        let is_whole =
            |it: &Edit| it.test == *test && it.target == everywhere && it.action.enables();
        if !(is_part && action.enables()) {
            kept.push(edit.clone());
        } else if !edits.iter().any(is_whole) {
            return inexpressible(format!(
                "one entry turns {test} off on every target, and the format cannot leave {target} out; re-enable it on `{EVERYWHERE}`"
            ));
        }
    }
    Ok(kept)
}
