//! Takes labels out of a case, with the comments that were about them.

use std::ops::Range;

use regex::regex;
use unskip_model::Kind;

use super::CaseEditor;
use super::form::Form;
use crate::EditError;
use crate::hip_tests::case::{Note, Skip};
use crate::hip_tests::labels;
use crate::text::Splice;
use crate::yaml::Pair;

/// Whether a comment shows that it is about a disable, wherever in the case it stands.
fn is_reason(comment: &str) -> bool {
    regex!(r"[A-Z]{3}-[0-9]{2}|#[0-9]|github\.com/").is_match(comment)
        || regex!(r"(?i-u:\b(?:disabl|skip|fail|flak|hang|crash|segfault|timeout))")
            .is_match(comment)
}

impl CaseEditor<'_> {
    pub(super) fn remove(&mut self, kind: Kind, labels: &[&str]) -> Result<Vec<Splice>, EditError> {
        let listing = |skip: &&Skip| labels.iter().any(|label| skip.lists(label));
        let Some(skip) = self.case.skip(kind).filter(listing) else { return Ok(Vec::new()) };
        let kept: Vec<&str> = skip.labels().filter(|label| !labels.contains(label)).collect();
        let body = &self.case.pair.value;
        let inherits = body.is_alias() || body.merged().any(|map| map.get(kind.as_str()).is_some());
        let writer = self.group.page.writer();

        let mut splices = if kept.is_empty() && !inherits {
            // An earlier duplicate of the key would come to life, so it goes too.
            writer.remove_pairs(body, |pair| pair.name() == kind.as_str())
        } else if let Some(list) = skip.list.filter(|_| skip.is_own() && !kept.is_empty()) {
            writer.remove_items(list, |_, item| item.text().is_some_and(|it| labels.contains(&it)))
        } else {
            // What is shared with other cases stays, and this case overrides it.
            let form = if skip.is_mapping() { Form::Mapping } else { Form::Flat };
            self.write_key(kind, form, &kept, skip.reason().filter(|_| !kept.is_empty()))?
        };
        match kept.as_slice() {
            [] => splices.extend(self.remove_explanation(skip)),
            kept => {
                splices.extend(skip.notes.iter().filter_map(|note| self.narrow(note, labels, kept)))
            }
        }
        Ok(splices)
    }

    /// Stops a scoped comment from speaking for `dropped`, and deletes it if none of `kept` needs it.
    pub(super) fn narrow(&self, note: &Note, dropped: &[&str], kept: &[&str]) -> Option<Splice> {
        if note.scope.is_empty() || !dropped.iter().any(|label| note.speaks_for(label)) {
            return None;
        }
        let is_needed = |scope: &&str| kept.iter().any(|label| labels::in_scope(scope, label));
        let scope: Vec<&str> = note.scope.iter().copied().filter(is_needed).collect();
        if scope.is_empty() {
            return Some(self.group.page.writer().delete_comment(note.comment));
        }
        let is_spelled_out = note.text != note.comment.text;
        (is_spelled_out && scope != note.scope).then(|| rescope(note, &scope))
    }

    /// Deletes the comments of a key that goes. One that may be about something else stays.
    pub(super) fn remove_explanation(&mut self, skip: &Skip) -> Vec<Splice> {
        let attached = skip.pair.map(|pair| self.attached_lines(pair)).unwrap_or_default();
        let (gone, left): (Vec<&Note>, Vec<&Note>) = skip.notes.iter().partition(|note| {
            attached.contains(&note.comment.line) || !note.scope.is_empty() || is_reason(note.text)
        });
        let name = self.case.name();
        self.notes.extend(left.iter().map(|note| {
            format!("A comment in {name} stays, as it may be about something else: {}", note.text)
        }));
        gone.iter().map(|note| self.group.page.writer().delete_comment(note.comment)).collect()
    }

    /// The lines of a key, of the comments just above it, and of those below it that end the case.
    fn attached_lines(&self, pair: &Pair) -> Range<u32> {
        let group = self.group;
        let first = group.page.above(group.line(&pair.key)).start;
        let is_last = pair.range().end == self.case.pair.range().end;
        first..1 + if is_last { self.case.last_line } else { group.last_line(pair) }
    }
}

pub(super) fn rescope(note: &Note, scope: &[&str]) -> Splice {
    Splice::replace(note.comment.range.clone(), format!("# ({}) {}", scope.join(", "), note.text))
}
