//! Adds labels to a case, and writes the key that holds them where there is none.

use unskip_model::Kind;

use super::CaseEditor;
use super::form::{self, Form};
use super::reason::comment;
use crate::EditError;
use crate::hip_tests::case::Skip;
use crate::text::Splice;
use crate::yaml::write::quote;

impl CaseEditor<'_> {
    pub(super) fn add(
        &mut self,
        kind: Kind,
        labels: &[&str],
        reason: &str,
    ) -> Result<Vec<Splice>, EditError> {
        let skip = self.case.skip(kind);
        let is_new = |label: &&str| !skip.is_some_and(|skip| skip.lists(label));
        let labels: Vec<&str> = labels.iter().copied().filter(is_new).collect();
        if labels.is_empty() {
            return Ok(Vec::new());
        }
        let form = skip.and_then(form::of_skip).unwrap_or_else(self.form);
        if form == Form::Mapping {
            self.require_key(reason)?;
        }
        match skip.filter(|skip| !skip.items().is_empty()) {
            Some(skip) => self.extend(skip, &labels, reason),
            None => self.write_key(kind, form, &labels, Some(reason)),
        }
    }

    fn extend(&self, skip: &Skip, labels: &[&str], reason: &str) -> Result<Vec<Splice>, EditError> {
        let list = skip.list.filter(|_| skip.is_own()).ok_or_else(|| self.shared())?;
        let mut splices = vec![self.group.page.writer().append_items(list, labels)];
        if !labels.iter().all(|label| skip.explanation(label).contains(reason)) {
            splices.push(self.explain(skip, labels, reason)?);
        }
        Ok(splices)
    }

    /// Writes a whole key, in place of the one that the case has or else at its end.
    pub(super) fn write_key(
        &self,
        kind: Kind,
        form: Form,
        labels: &[&str],
        reason: Option<&str>,
    ) -> Result<Vec<Splice>, EditError> {
        let (group, body, writer) = (self.group, &self.case.pair.value, self.group.page.writer());
        if body.is_flow() || group.body().is_some_and(|cases| cases.is_flow()) {
            return Err(
                self.cannot("is written in braces; put its keys on lines of their own first")
            );
        }
        let (indent, step) = self.indents();
        let lines = key_lines(kind, form, labels, reason, step);
        if let Some(old) = body.own(kind.as_str()) {
            let new = writer.insert_lines(group.line(&old.key), indent, &lines);
            return Ok(vec![new, writer.delete_lines(&old.range())]);
        }
        let mut splices = self.open_body(indent);
        splices.push(writer.insert_lines(self.case.last_line + 1, indent, &lines));
        Ok(splices)
    }

    /// Makes room for keys in a case that is only an alias, or `null`.
    fn open_body(&self, indent: usize) -> Vec<Splice> {
        let (pair, writer) = (self.case.pair, self.group.page.writer());
        let body = &pair.value;
        if body.range.is_empty() || !(body.is_alias() || body.is_null()) {
            return Vec::new();
        }
        let mut splices = vec![match self.group.line(body) == self.case.first_line {
            true => Splice::delete(writer.after_colon(pair)..body.range.end),
            false => writer.delete_lines(&body.range),
        }];
        if body.is_alias() {
            let merge = format!("<<: {}", &self.group.page.text[body.range.clone()]);
            splices.push(writer.insert_lines(self.case.first_line + 1, indent, &[merge]));
        }
        splices
    }

    /// The column of the case's keys, and how much further in than its name that is.
    fn indents(&self) -> (usize, usize) {
        let (outer, body) = (self.group.indent(self.case.pair), &self.case.pair.value);
        let first_key = body.pairs().filter(|_| !body.is_alias()).and_then(<[_]>::first);
        let inner = first_key.map_or(outer * 2, |pair| self.group.indent(pair));
        (inner, inner - outer)
    }

    pub(super) fn shared(&self) -> EditError {
        self.cannot(
            "shares its list with other cases through an alias; give it one of its own first",
        )
    }
}

fn key_lines(
    kind: Kind,
    form: Form,
    labels: &[&str],
    reason: Option<&str>,
    step: usize,
) -> Vec<String> {
    let list = format!("[{}]", labels.join(", "));
    let inset = " ".repeat(step);
    match form {
        Form::Flat => {
            // Words in parentheses at the start would be read as a scope, so a real one goes first.
            let scope = |reason: &str| if reason.starts_with('(') { labels } else { &[] };
            let comment = reason.map(|reason| comment(scope(reason), reason));
            comment.into_iter().chain([format!("{kind}: {list}")]).collect()
        }
        Form::Mapping => {
            let reason = reason.map(|reason| format!("{inset}reason: {}", quote(reason)));
            [format!("{kind}:"), format!("{inset}targets: {list}")]
                .into_iter()
                .chain(reason)
                .collect()
        }
    }
}
