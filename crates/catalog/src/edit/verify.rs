//! Compares what a catalog says after an edit with what was asked.

use std::collections::HashSet;

use unskip_model::{Kind, Target, TestName};

use super::{Edit, EditAction, EditError};
use crate::Evaluation;

pub(crate) fn verify(
    before: &Evaluation,
    after: &Evaluation,
    edits: &[Edit],
    side_effects: &[(TestName, Target)],
) -> Result<(), EditError> {
    let fail = |why: String| Err(EditError::Unverified(why));
    let was_broken = |file: &str| before.problems().any(|problem| problem.file == file);
    if let Some(problem) = after.problems().find(|problem| !was_broken(&problem.file)) {
        return fail(format!("it would break {problem}"));
    }

    let (old, new) = (before.by_pair(), after.by_pair());
    let kinds = |pair| [&old, &new].map(|entries| entries.get(&pair).map(|entry| entry.kind));
    let mut free: HashSet<_> = side_effects.iter().map(|(test, target)| (test, target)).collect();
    for Edit { test, target, action } in edits {
        let [was, is] = kinds((test, target));
        let done = match action {
            // A second kind of entry for the same target may remain, and is named as a blocker.
            EditAction::Enable => is != was,
            EditAction::Lift => is.is_none(),
            EditAction::Disable { .. } => is.is_some(),
            EditAction::MarkUnsupported { .. } => is == Some(Kind::Unsupported),
            EditAction::SetReason { .. } | EditAction::AddTicket { .. } => continue,
        };
        if !done {
            return fail(format!("it would not take effect for {test} on {target}"));
        }
        free.insert((test, target));
    }

    let changed = |pair: &&_| !free.contains(*pair) && kinds(**pair)[0] != kinds(**pair)[1];
    match old.keys().chain(new.keys()).filter(changed).min() {
        Some((test, target)) => fail(format!("it would also change {test} on {target}")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{File, evaluate};

    fn version(cases: &str) -> Evaluation {
        evaluate(&[File::new("config/configs/unit/g.yaml", format!("g: {{{cases}}}"))])
    }

    #[test]
    fn only_the_change_that_was_asked_for_passes() {
        let before = version("A: {disabled: [asan, linux]}, B: {}");
        let edits = [Edit { test: "A".into(), target: "asan".into(), action: EditAction::Enable }];
        let verdict = |cases| {
            verify(&before, &version(cases), &edits, &[]).err().map(|error| error.to_string())
        };
        assert_eq!(verdict("A: {disabled: [linux]}, B: {}"), None);
        for (cases, complaint) in [
            ("A: {disabled: [asan, linux]}", "not take effect for A on asan"),
            ("A: {}, B: {}", "also change A on linux"),
            ("A: {unsupported: [linux]}", "also change A on linux"),
            ("A: {disabled: [linux]}, B: {disabled: [asan]}", "also change B on asan"),
            ("A: {disabled: [linux}", "would break"),
        ] {
            assert!(verdict(cases).unwrap().contains(complaint), "{cases}");
        }
    }
}
