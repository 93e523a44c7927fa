//! pytest's `skip`, `skipif` and `xfail` marks, and unittest's decorators of the same meaning.
//!
//! A test is named by its node id, from the repository's root.

mod edit;
mod gist;
mod mark;
mod names;
mod parameters;
mod read;

use regex::bytes;

use crate::{
    Dialect, Edit, EditError, Evaluation, File, Part, Policy, Restated, Rewrite, Severity,
};

pub(super) const NAME: &str = "pytest";

pub(crate) struct Pytest;

impl Dialect for Pytest {
    fn evaluate(&self, files: &[&File]) -> Evaluation {
        let part = |file: &&File| file.memo(&[], || read::part(file).unwrap_or_else(Part::from));
        files.iter().map(part).collect()
    }

    fn restate(&self, catalog: &Evaluation, edits: &[Edit]) -> Result<Restated, EditError> {
        super::restate(catalog, edits)
    }

    fn edit(&self, files: &[&File], edits: &[Edit], _: &Policy) -> Result<Rewrite, EditError> {
        edit::rewrite(files, edits)
    }

    fn broken_file(&self) -> Severity {
        Severity::Warning
    }

    fn is_silent(&self, file: &File) -> bool {
        let mark = bytes::regex!(
            r"(?-u)mark\.(?:skip|xfail)|@\s*(?:[\w.]+\.)?(?:skip(?:If|Unless)?|expectedFailure)\b|unittest\.skip"
        );
        !mark.is_match(file.bytes())
    }

    fn gist(&self, file: &File) -> Option<u64> {
        Some(gist::of(file.text_in_lines().ok()?))
    }

    fn holds_code(&self) -> bool {
        true
    }

    fn differ_only_in_entries(&self, old: &File, new: &File) -> bool {
        read::code(old).is_some_and(|old| Some(old) == read::code(new))
    }
}
