//! For dialects that make each edit on the result of the one before.

use super::{Edit, EditError, Rewrite, replaced};
use crate::File;

/// `one` returns the next version of the file that an edit belongs in, and may add notes.
pub(crate) fn in_turn(
    files: &[&File],
    edits: &[Edit],
    one: impl Fn(&[&File], &Edit, &mut Vec<String>) -> Result<File, EditError>,
) -> Result<Rewrite, EditError> {
    let mut rewrite = Rewrite::default();
    for edit in edits {
        let new = one(&replaced(files, &rewrite.files), edit, &mut rewrite.notes)?;
        rewrite.files.retain(|earlier| earlier.path() != new.path());
        if files.iter().any(|old| old.path() == new.path() && old.bytes() != new.bytes()) {
            rewrite.files.push(new);
        }
    }
    rewrite.notes.dedup();
    Ok(rewrite)
}

pub(crate) fn inexpressible<T>(why: impl Into<String>) -> Result<T, EditError> {
    Err(EditError::Inexpressible(why.into()))
}
