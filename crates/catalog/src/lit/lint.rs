//! Directives that do something other than they seem to.

use std::collections::HashMap;

use regex::bytes;
use unskip_model::{Condition, Entry, Kind, SourceLines};

use super::features::is_expression;
use super::source::{Source, is_comment_marker, keyword};
use super::suite::{self, Governed, Suite};
use super::{NOTHING, read};
use crate::lint::{entries, rules};
use crate::{EVERYWHERE, File, Finding, Rule};

pub(super) fn findings(files: &[&File]) -> Vec<Finding> {
    let suite = Suite::new(files);
    let by_path: HashMap<_, _> = files.iter().map(|&file| (file.path(), file)).collect();
    let finding = |entry: &Entry| {
        let file = by_path.get(entry.file.as_str())?;
        let (rule, message) = fault(entry, file, &suite.governed_by(&suite.configs_of(file)?))?;
        Some(entries::finding(rule, entry, message))
    };
    let mut findings: Vec<_> = read::evaluate(files).entries().filter_map(finding).collect();
    findings.extend(files.iter().filter_map(|file| missing_colons(file, &suite)).flatten());
    findings
}

/// A keyword and a list of features, with no colon right after the keyword. A sentence is no such list.
fn missing_colons(file: &File, suite: &Suite) -> Option<Vec<Finding>> {
    let shape =
        bytes::regex!(r"(?m-u)^(\W*?)(XFAIL|UNSUPPORTED|REQUIRES)(?:[ \t]+:?|;)([^:\r\n]+)");
    let mut suspects = shape.captures_iter(file.bytes()).peekable();
    let governed = suite.governed_by(&suspects.peek().and_then(|_| suite.configs_of(file))?);
    let text = str::from_utf8(file.bytes()).ok();
    let source =
        Source::scan(text.filter(|_| !suite::is_config(file) && governed.hides(file).is_none())?);
    let finding = |found: bytes::Captures| {
        let [marker, keyword, list] = [1, 2, 3].map(|at| String::from_utf8_lossy(&found[at]));
        let is_item = |item: &str| item.trim() == EVERYWHERE || Condition::parse(item).is_some();
        let line = source.lines.number_at(found.get(2)?.start());
        let is_meant = is_comment_marker(marker.rsplit('\n').next()?)
            && list.split(',').all(is_item)
            && source.end.is_none_or(|end| line < end);
        let excerpt = SourceLines { first_line: line, text: source.lines.get(line).to_owned() };
        is_meant.then(|| Finding {
            test: Some(governed.name(file).into()),
            message: format!("`{keyword}` has no colon after it, so lit ignores this line"),
            subjects: vec![list.trim().to_owned()],
            ..Finding::on_line(&rules::MISSING_COLON, file.path(), line, excerpt)
        })
    };
    Some(suspects.filter_map(finding).collect())
}

fn fault(entry: &Entry, file: &File, governed: &Governed) -> Option<(&'static Rule, String)> {
    let Entry { test, target, kind, .. } = entry;
    let keyword = keyword(*kind);
    let is_directive = !suite::is_config(file);
    if let Some(why) = governed.hides(file).filter(|_| is_directive) {
        return Some((
            &rules::UNDISCOVERED_TEST,
            format!("lit never reads `{keyword}:` in {test}, since {why}"),
        ));
    }
    Some(match kind {
        _ if *target == NOTHING => {
            (&rules::EMPTY_DIRECTIVE, format!("`{keyword}:` in {test} has an empty item"))
        }
        _ if is_directive && is_expression(target) && !governed.is_newer_lit() => {
            (&rules::BOOLEAN_EXPRESSION, format!("an older lit takes `{target}` for one name"))
        }
        Kind::Requires if entry.by_design.is_none() => (
            &rules::UNDEFINED_FEATURE,
            format!("no config defines `{target}`, so {test} never runs"),
        ),
        Kind::Unsupported if entry.inert.is_some() => (
            &rules::UNDEFINED_FEATURE,
            format!("no config defines `{target}`, so {test} always runs"),
        ),
        _ => return None,
    })
}
