//! Findings that the dialects with lists of patterns have in common.

use unskip_model::{Entry, SourceLines};

use super::{Finding, Rule, rules};
use crate::File;
use crate::page::Page;
use crate::yaml::{Node, Pair};

/// A finding at an entry's line.
pub(crate) fn finding(rule: &Rule, entry: &Entry, message: String) -> Finding {
    Finding {
        test: Some(entry.test.clone()),
        message,
        subjects: vec![entry.target.to_string()],
        ..Finding::on_line(rule, &entry.file, entry.line, entry.source.clone())
    }
}

/// The finding for an entry that turns nothing off, or nothing that others do not.
pub(crate) fn needless(entry: &Entry) -> Option<Finding> {
    let Entry { test, target, .. } = entry;
    if let Some(why) = &entry.inert {
        return Some(finding(&rules::INERT_LABEL, entry, format!("{test} is not off. {why}")));
    }
    let blocker = entry.blockers.iter().find(|blocker| blocker.lift.is_some())?;
    let message = format!("Lifting {test} on {target} would enable nothing. {}", blocker.why);
    entry.by_design.is_none().then(|| finding(&rules::COVERED_ENTRY, entry, message))
}

/// A finding at a line that is no entry.
pub(crate) fn on_line(rule: &Rule, file: &File, line: u32, text: &str, message: String) -> Finding {
    let excerpt = SourceLines { first_line: line, text: text.to_owned() };
    let subjects = vec![text.trim().to_owned()];
    Finding { message, subjects, ..Finding::on_line(rule, file.path(), line, excerpt) }
}

/// A key that a later one of the same name replaces, with all that it holds.
pub(crate) fn replaced_key(file: &File, page: &Page, pair: &Pair) -> Finding {
    let message = format!("`{}` is given again below, and only the last one counts", pair.name());
    at(&rules::DUPLICATE_KEY, file, page, &pair.key, message)
}

/// A finding at the line where a node starts.
pub(crate) fn at(rule: &Rule, file: &File, page: &Page, node: &Node, message: String) -> Finding {
    let line = page.line_at(node.range.start);
    on_line(rule, file, line, page.lines.get(line), message)
}
