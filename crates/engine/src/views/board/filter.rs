//! Narrows the board as `list` is asked to.

use std::collections::BTreeSet;

use unskip_model::{Flag, Queue, Target, wording};

use super::{DisableRow, Person};

/// A row must fit every part that is given: any of the queues and targets, all of the flags and words.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    pub queues: Vec<Queue>,
    pub targets: Vec<Target>,
    pub flags: Vec<Flag>,
    pub text: Option<String>,
    pub owner: Option<Person>,
}

impl Filter {
    pub fn apply<'a>(&self, rows: &'a [DisableRow]) -> Vec<&'a DisableRow> {
        let text = self.text.as_deref().unwrap_or_default().to_lowercase();
        let words: Vec<_> = text.split_whitespace().collect();
        rows.iter()
            .filter(|row| self.queues.is_empty() || self.queues.contains(&row.queue))
            .filter(|row| {
                self.targets.is_empty()
                    || self.targets.iter().any(|target| is_typed_as(&row.target, target))
            })
            .filter(|row| self.flags.iter().all(|flag| row.flags.contains(flag)))
            .filter(|row| self.owner.as_ref().is_none_or(|person| person.owns(row.owner.as_ref())))
            .filter(|row| words.is_empty() || holds_all(row, &words))
            .collect()
    }

    /// A sentence on the targets that nothing is off on, since those are often misspelt.
    pub fn unknown_targets(&self, rows: &[DisableRow]) -> Option<String> {
        let unknown: Vec<_> = self
            .targets
            .iter()
            .filter(|target| !rows.iter().any(|row| is_typed_as(&row.target, target)))
            .collect();
        (!unknown.is_empty() && !rows.is_empty()).then(|| {
            let known: BTreeSet<_> = rows.iter().map(|row| &row.target).collect();
            format!(
                "nothing is off on {}; the targets are {}",
                wording::list(unknown),
                wording::list(known)
            )
        })
    }
}

/// Whether a target is the one that a user typed, in any letter case.
pub(super) fn is_typed_as(target: &Target, typed: &Target) -> bool {
    target.eq_ignore_ascii_case(typed) || target.is(typed)
}

fn holds_all(row: &DisableRow, words: &[&str]) -> bool {
    let mut fields = vec![row.test.as_str(), &row.reason, &row.file];
    fields.extend(row.tickets.iter().map(|ticket| ticket.key.as_str()));
    fields.extend(
        row.tags.iter().chain(row.owner.iter().map(|owner| &owner.name)).map(String::as_str),
    );
    let text = fields.join("\n").to_lowercase();
    words.iter().all(|word| text.contains(word))
}
