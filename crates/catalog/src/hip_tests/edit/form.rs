//! Which of the two forms a new key is written in.

use unskip_model::Kind;

use crate::EditError;
use crate::edit::inexpressible;
use crate::hip_tests::case::{Case, Skip};
use crate::hip_tests::group::Group;
use crate::hip_tests::layout::GroupFile;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    /// `disabled: [a, b]`, with its reason in comments.
    Flat,
    /// `disabled:` with `targets` and `reason`.
    Mapping,
}

/// An empty flat list is legal under every version of upstream's check, so it tells nothing.
pub(super) fn of_skip(skip: &Skip) -> Option<Form> {
    match skip.is_mapping() {
        true => Some(Form::Mapping),
        false => (!skip.items().is_empty()).then_some(Form::Flat),
    }
}

pub(super) fn for_case(case: &Case, of_file: impl Fn() -> Option<Form>) -> Form {
    case.skips.iter().find_map(of_skip).or_else(of_file).unwrap_or_else(|| {
        // Levels became lists before the mapping form came.
        let is_old = case.pair.value.get("level").is_some_and(|level| level.text().is_some());
        if is_old { Form::Flat } else { Form::Mapping }
    })
}

/// The form that most of a file's keys have.
pub(super) fn of_file(source: GroupFile) -> Option<Form> {
    let forms = survey(source, of_skip);
    let count = |form: &&Form| (forms.iter().filter(|other| other == form).count(), **form);
    [Form::Flat, Form::Mapping].iter().max_by_key(count).copied().filter(|_| !forms.is_empty())
}

/// One mapping or `unsupported:` anywhere shows that this checkout's build understands both.
pub(super) fn of_checkout(groups: &[GroupFile]) -> Option<Form> {
    let newest = |skip: &Skip| match skip.kind {
        Kind::Unsupported => Some(Form::Mapping),
        _ => of_skip(skip),
    };
    groups.iter().flat_map(|&source| survey(source, newest)).max()
}

/// Older builds ignore `unsupported:`, so moving a label there would let the test run.
pub(super) fn require_unsupported(checkout: Option<Form>) -> Result<(), EditError> {
    if checkout == Some(Form::Mapping) {
        return Ok(());
    }
    inexpressible(
        "nothing in this catalog uses `unsupported:` or the mapping form, so its build may not know \
         that key and would run the test",
    )
}

fn survey(source: GroupFile, form: impl Fn(&Skip) -> Option<Form>) -> Vec<Form> {
    let Ok(group) = Group::parse(source) else { return Vec::new() };
    let cases = group.cases().unwrap_or_default();
    cases.iter().flat_map(|case| &case.skips).filter_map(form).collect()
}
