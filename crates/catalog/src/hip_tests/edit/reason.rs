//! Rewrites and adds to what a case says about its labels.

use unskip_model::wording;

use super::CaseEditor;
use super::remove::rescope;
use crate::EditError;
use crate::hip_tests::case::Skip;
use crate::text::{self, Splice};
use crate::yaml::write::quote;

impl<'a> CaseEditor<'a> {
    pub(super) fn set_reason(
        &mut self,
        labels: &[&str],
        reason: &str,
    ) -> Result<Vec<Splice>, EditError> {
        let mut splices = Vec::new();
        for (skip, labels, others) in self.split(labels) {
            if skip.is_mapping() {
                splices.push(self.replace_string(skip, &others, reason)?);
                continue;
            }
            let is_scoped = !others.is_empty() || reason.starts_with('(');
            splices.push(self.explain(skip, if is_scoped { &labels } else { &[] }, reason)?);
            if others.is_empty() {
                splices.extend(self.remove_explanation(skip));
                continue;
            }
            // What was said of all the labels is now said of the others alone.
            splices.extend(skip.notes.iter().filter_map(|note| match note.scope.is_empty() {
                true => Some(rescope(note, &others)),
                false => self.narrow(note, &labels, &others),
            }));
        }
        Ok(splices)
    }

    pub(super) fn add_ticket(
        &mut self,
        labels: &[&str],
        ticket: &str,
    ) -> Result<Vec<Splice>, EditError> {
        let mut splices = Vec::new();
        for (skip, labels, others) in self.split(labels) {
            if labels.iter().all(|label| text::has_word(&skip.explanation(label), ticket)) {
                self.notes.push(format!("{} already names {ticket}.", self.case.name()));
            } else {
                splices.push(self.explain(
                    skip,
                    if others.is_empty() { &[] } else { &labels },
                    ticket,
                )?);
            }
        }
        Ok(splices)
    }

    /// Each key that lists some of the labels, with those labels and with its others.
    fn split(&self, labels: &[&str]) -> Vec<(&'a Skip<'a>, Vec<&'a str>, Vec<&'a str>)> {
        let split = |skip: &'a Skip<'a>| {
            let (asked, others): (Vec<_>, Vec<_>) =
                skip.labels().partition(|it| labels.contains(it));
            (!asked.is_empty()).then_some((skip, asked, others))
        };
        self.case.skips.iter().filter_map(split).collect()
    }

    fn replace_string(
        &self,
        skip: &Skip,
        others: &[&str],
        reason: &str,
    ) -> Result<Splice, EditError> {
        self.require_key(reason)?;
        if !others.is_empty() {
            let others = wording::list(others);
            return Err(self.cannot(&format!(
                "has one reason for all of its targets; to replace it, name {others} too"
            )));
        }
        match skip.pair.and_then(|pair| pair.value.own("reason")) {
            Some(pair) => Ok(self.group.page.writer().set_string(pair, reason)),
            None => self.explain(skip, &[], reason),
        }
    }

    /// Adds words about the labels in `scope`, or about all if it is empty, to those already there.
    pub(super) fn explain(
        &self,
        skip: &Skip,
        scope: &[&str],
        words: &str,
    ) -> Result<Splice, EditError> {
        let (group, writer) = (self.group, self.group.page.writer());
        let key = skip.pair.ok_or_else(|| self.shared())?;
        if !skip.is_mapping() {
            if self.case.pair.value.is_flow() {
                return Err(self.cannot("is written in braces, which leave no room for a comment"));
            }
            let lines = [comment(scope, words)];
            return Ok(writer.insert_lines(group.line(&key.key), group.indent(key), &lines));
        }
        let clause = match scope {
            [] => words.to_owned(),
            scope => format!("{}: {words}", scope.join(", ")),
        };
        match (skip.value.own("reason"), skip.reason().unwrap_or_default()) {
            (Some(pair), "") => Ok(writer.set_string(pair, &clause)),
            (Some(pair), said) => {
                let stop = if said.ends_with(['.', ';', '!', '?']) { "" } else { "." };
                Ok(writer.extend_string(pair, &format!("{stop} {clause}")))
            }
            (None, "") if !skip.value.is_alias() => {
                Ok(writer.append_pair(skip.value, &format!("reason: {}", quote(&clause))))
            }
            (None, _) => Err(self.shared()),
        }
    }
}

pub(super) fn comment(scope: &[&str], words: &str) -> String {
    match scope {
        [] => format!("# {}", text::one_line(words)),
        scope => format!("# ({}) {}", scope.join(", "), text::one_line(words)),
    }
}
