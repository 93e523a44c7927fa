//! Faults in a script's lists.

use regex::RegexBuilder;
use unskip_model::{Matching, SourceLines};

use super::read;
use super::script::{Item, List, Script};
use crate::limits::COMPILED_BYTES;
use crate::lint::rules;
use crate::{File, Finding, Pattern, Rule};

pub(super) fn findings(file: &File) -> Vec<Finding> {
    let Ok(script) = Script::parse(file) else { return Vec::new() };
    let mut findings = Vec::new();
    for (key, line) in &script.replaced_keys {
        let message = format!("a later `{key}` replaces this one, so its tests run");
        findings.push(finding(&script, &rules::DUPLICATE_KEY, *line, key, message));
    }
    for list in &script.lists {
        if let Some((why, &line)) = read::unknown_system(list).zip(list.path.last()) {
            findings.push(finding(&script, &rules::INERT_LABEL, line, &list.target, why));
        }
        findings.extend(list.items.iter().filter_map(|item| of_item(&script, list, item)));
    }
    findings
}

fn of_item(script: &Script, list: &List, item: &Item) -> Option<Finding> {
    let (pattern, matching) = (&item.pattern, script.matching());
    let found = |rule, message| Finding {
        test: Some(pattern.as_str().into()),
        ..finding(script, rule, item.line, &list.target, message)
    };
    let is_repeat = |other: &Item| other.pattern == *pattern && other.range.end < item.range.end;
    let compile = || RegexBuilder::new(pattern).size_limit(COMPILED_BYTES).build();
    Some(if item.is_joined {
        found(&rules::LOST_COMMA, format!("Python joins these strings into `{pattern}`"))
    } else if matching == Matching::Substring && compile().is_err() {
        found(
            &rules::BAD_PATTERN,
            format!("`{pattern}` is not a regular expression, or is too large"),
        )
    } else if matching == Matching::Substring
        && Pattern::new(&pattern.as_str().into(), matching).matches(&"".into())
    {
        found(&rules::BREAKS_READER, format!("`{pattern}` excludes every test"))
    } else if list.items.iter().any(is_repeat) {
        found(&rules::DUPLICATE_ENTRY, format!("`{pattern}` is listed twice for {}", list.target))
    } else {
        return None;
    })
}

fn finding(script: &Script, rule: &Rule, line: u32, subject: &str, message: String) -> Finding {
    let text = script.lines.slice(script.text, line, line).to_owned();
    let excerpt = SourceLines { first_line: line, text };
    let subjects = vec![subject.to_owned()];
    Finding { message, subjects, ..Finding::on_line(rule, script.file.path(), line, excerpt) }
}
